<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sluice-kernel</artifactId>
  <name>Sluice kernel</name>
  <description>Vectorized predicates, selections and gather for Arrow batches.</description>

  <properties>
    <module.name>dev.sluice</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-memory-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.roaringbitmap</groupId>
      <artifactId>RoaringBitmap</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-c-data</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-compression</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>${arrow.allocator}</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Waiting for the JIT makes sure that hot tests do run C2's code, however busy the machine. -->
          <argLine>${jvm.flags} -XX:CompileCommand=quiet -XX:CompileCommand=BackgroundCompilation,dev.sluice.internal.*::*,false</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Runs the kernels' tests again on each other path, unless -Dtest picks tests out. -->
    <profile>
      <id>every-path</id>
      <activation>
        <property>
          <name>!test</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <!-- Without the Vector module. -->
              <execution>
                <id>scalar</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>kernels</groups>
                  <reportNameSuffix>scalar</reportNameSuffix>
                  <argLine>${jvm.arrow.flags} -Dsluice.test.effort=25 -Dsluice.test.path=scalar</argLine>
                </configuration>
              </execution>
              <!-- A width that the CPU lacks is emulated, slowly, so these runs are small. -->
              <execution>
                <id>vector-128</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>kernels</groups>
                  <reportNameSuffix>vector-128</reportNameSuffix>
                  <argLine>${jvm.flags} -Dsluice.vectorBits=128 -Dsluice.test.effort=10 -Dsluice.test.path=128</argLine>
                </configuration>
              </execution>
              <execution>
                <id>vector-256</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>kernels</groups>
                  <reportNameSuffix>vector-256</reportNameSuffix>
                  <argLine>${jvm.flags} -Dsluice.vectorBits=256 -Dsluice.compress=true -Dsluice.test.effort=10 -Dsluice.test.path=256</argLine>
                </configuration>
              </execution>
              <execution>
                <id>vector-512</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>kernels</groups>
                  <reportNameSuffix>vector-512</reportNameSuffix>
                  <argLine>${jvm.flags} -Dsluice.vectorBits=512 -Dsluice.compress=true -Dsluice.test.effort=10 -Dsluice.test.path=512</argLine>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
