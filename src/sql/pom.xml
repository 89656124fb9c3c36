<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sluice-sql</artifactId>
  <name>Sluice SQL</name>
  <description>Spark SQL expressions as filter steps and projections, without Spark.</description>

  <properties>
    <module.name>dev.sluice.sql</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-kernel</artifactId>
    </dependency>
    <!-- Its generated lexer and parser are copied into this jar, and need nothing but ANTLR. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql-api_2.13</artifactId>
      <version>${spark.grammar.version}</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4-runtime</artifactId>
      <version>4.13.1</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.grammar.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>org.apache.arrow</groupId>
          <artifactId>arrow-memory-netty</artifactId>
        </exclusion>
      </exclusions>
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
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <configuration>
            <!-- Only the top package is public API. Javadoc reads the others from the jar, as
                 their sources use the relocated grammar. -->
            <sourceFileIncludes>dev/sluice/sql/*.java</sourceFileIncludes>
            <disableSourcepathUsage>true</disableSourcepathUsage>
            <additionalDependencies>
              <additionalDependency>
                <groupId>dev.sluice</groupId>
                <artifactId>sluice-sql</artifactId>
                <version>${project.version}</version>
              </additionalDependency>
            </additionalDependencies>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!-- The grammar moves to a package of ours, clear of the copy that a cluster's Spark has. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/grammar.zip</outputFile>
              <artifactSet>
                <includes>org.apache.spark:*</includes>
                <excludes>dev.sluice:*</excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>org.apache.spark:*</artifact>
                  <includes>**/parser/SqlBase*,META-INF/LICENSE,META-INF/NOTICE</includes>
                  <excludes>**/SqlBaseParserBase*</excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.apache.spark.sql.catalyst.parser</pattern>
                  <shadedPattern>dev.sluice.sql.grammar</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <unzip src="${project.build.directory}/grammar.zip" dest="${project.build.outputDirectory}" overwrite="false">
                  <firstmatchmapper>
                    <globmapper from="META-INF/*" to="META-INF/spark/*"/>
                    <identitymapper/>
                  </firstmatchmapper>
                </unzip>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Spark runs much code once, so the optimizing compiler costs more than it saves. -->
          <argLine>${jvm.flags} -XX:TieredStopAtLevel=1 -Dsluice.vectorBits=0</argLine>
          <systemPropertyVariables>
            <sluice.test.answers>${project.build.directory}/spark-answers.bin</sluice.test.answers>
          </systemPropertyVariables>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Holds the vector loops against Spark too, with C2 on, unless -Dtest picks tests out. -->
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
            <!-- A width that the CPU lacks is emulated, slowly, so the wider runs have fewer rows. -->
            <executions>
              <execution>
                <id>vector-128</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>kernels</groups>
                  <reportNameSuffix>vector-128</reportNameSuffix>
                  <argLine>${jvm.flags} -Dsluice.test.replay=true -Dsluice.vectorBits=128</argLine>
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
                  <argLine>${jvm.flags} -Dsluice.test.replay=true -Dsluice.vectorBits=256 -Dsluice.test.copies=7</argLine>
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
                  <argLine>${jvm.flags} -Dsluice.test.replay=true -Dsluice.vectorBits=512 -Dsluice.test.copies=7</argLine>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
