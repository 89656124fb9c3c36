package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real script in a small checkout, with stand-ins for Maven and the JDK. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class LauncherTest {
  @TempDir Path folder;
  private Path checkout;
  private Path launcher;
  private Path source;

  @BeforeEach
  void layOutCheckout() throws IOException {
    checkout = folder.resolve("my checkout");
    launcher = script(checkout.resolve("sluice"), Files.readString(Run.ROOT.resolve("sluice")));
    String checkoutPart = "src/dist/checkout.sh";
    write(checkout.resolve(checkoutPart), Files.readString(Run.ROOT.resolve(checkoutPart)));
    for (String file :
        List.of(
            "pom.xml",
            "kernel/pom.xml",
            "kernel/src/main/A.java",
            "src/cli/pom.xml",
            "src/cli/src/test/T.java")) {
      write(checkout.resolve(file), "");
    }
    source = write(checkout.resolve("src/cli/src/main/B.java"), "");
    jdk("old", "17.0.2");
    jdk("new", "25.0.1");
    script(
        folder.resolve("bin/mvn"),
        """
        #!/bin/sh
        echo "$JAVA_HOME" >>../builds
        if [ -s src/cli/src/main/B.java ]; then echo '[ERROR] B.java does not compile'; exit 1; fi
        sleep 0.2
        for word; do case $word in -Dlauncher.lib=*) mkdir -p "${word#*=}" ;; esac; done
        for module in ${4#src/} spark; do
          mkdir -p src/$module/target && : >src/$module/target/sluice-$module.jar
        done
        """);
  }

  @Test
  void buildsOnFirstUseAndAfterASourceChangeOnly() throws Exception {
    assertThat(run(launcher).err()).contains("building");
    write(checkout.resolve("src/cli/src/test/T.java"), "changed");
    assertThat(run(launcher).err()).isEmpty();
    assertThat(builds()).containsExactly(folder.resolve("new").toString());

    Files.delete(checkout.resolve("kernel/src/main/A.java"));
    run(launcher);
    assertThat(builds()).hasSize(2);

    Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
    run(launcher);
    assertThat(builds()).hasSize(3);
  }

  @Test
  void becomesTheJvmThroughALinkAndKeepsFolderArgumentsAndExitCode() throws Exception {
    Path link =
        Files.createSymbolicLink(folder.resolve("bin/sluice"), Path.of("../my checkout/sluice"));
    Process process = start(link, "a  b", "*", "");

    Run run = Run.of(process);

    assertThat(run.exitCode()).isEqualTo(7);
    assertThat(run.out().lines())
        .startsWith(Long.toString(process.pid()), folder.toRealPath().toString())
        .endsWith(Sluice.class.getName(), "a  b", "*", "");
  }

  @Test
  void thePartForSparkIsBuiltOnlyOnceItIsNeeded() throws Exception {
    run(launcher);
    assertThat(builds()).hasSize(1);

    Run.of(start(launcher, "run", "--master=yarn"));
    Run run = Run.of(start(launcher, "run", "--master", "yarn"));

    assertThat(builds()).hasSize(2);
    assertThat(run.out().lines().filter(flag -> flag.startsWith("-Dsluice.cluster.jar=")))
        .map(flag -> Path.of(flag.substring(flag.indexOf('=') + 1)))
        .singleElement()
        .matches(Files::isRegularFile);
  }

  @Test
  void twoAtOnceShareOneBuild() throws Exception {
    List<Process> processes = List.of(start(launcher), start(launcher));

    for (Process process : processes) {
      assertThat(Run.of(process).exitCode()).isEqualTo(7);
    }
    assertThat(builds()).hasSize(1);
  }

  @Test
  void theLockOfADeadBuildIsTakenOver() throws Exception {
    Process dead = new ProcessBuilder("true").start();
    dead.waitFor();
    Path builds = Files.createDirectories(checkout.resolve("target/launcher"));
    Files.createSymbolicLink(builds.resolve("lock"), Path.of(Long.toString(dead.pid())));

    assertThat(run(launcher).exitCode()).isEqualTo(7);
  }

  @Test
  void aFailedBuildIsShownAndNoOlderOneRuns() throws Exception {
    run(launcher);
    write(source, "broken");

    Run run = run(launcher);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("B.java does not compile", "build.log");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void saysWhatToInstall() throws Exception {
    ProcessBuilder builder = command(launcher);
    builder.environment().put("SLUICE_JAVA_HOME", folder.resolve("old").toString());

    Run run = Run.of(builder.start());

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("JDK 25", "Install");
  }

  /** JAVA_HOME names a JDK 17, and the JDK 25 is found by its javac on the path. */
  private ProcessBuilder command(Path program, String... arguments) {
    var words = new ArrayList<>(List.of(program.toString()));
    words.addAll(List.of(arguments));
    var builder = new ProcessBuilder(words).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().put("JAVA_HOME", folder.resolve("old").toString());
    builder.environment().put("PATH", folder + "/bin:" + folder + "/new/bin:/usr/bin:/bin");
    return builder;
  }

  private Process start(Path program, String... arguments) throws IOException {
    return command(program, arguments).start();
  }

  private Run run(Path program) throws IOException, InterruptedException {
    return Run.of(start(program));
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(folder.resolve("builds"));
  }

  private void jdk(String name, String version) throws IOException {
    write(folder.resolve(name + "/release"), "JAVA_VERSION=\"" + version + "\"\n");
    script(folder.resolve(name + "/bin/javac"), "");
    script(
        folder.resolve(name + "/bin/java"),
        "#!/bin/sh\nprintf '%s\\n' $$ \"$(pwd -P)\" \"$@\"\nexit 7\n");
  }

  private static Path script(Path file, String text) throws IOException {
    return Files.setPosixFilePermissions(
        write(file, text), PosixFilePermissions.fromString("rwx------"));
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
