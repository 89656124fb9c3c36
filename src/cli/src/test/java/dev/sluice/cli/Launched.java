package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command in a JVM of its own, which has the launcher's flags. */
final class Launched {
  private Launched() {}

  static ProcessBuilder sluice(Object... words) throws IOException {
    return java(Sluice.class.getName(), words);
  }

  /** Runs another class, or a source file, with the same flags and class path. */
  static ProcessBuilder java(String program, Object... words) throws IOException {
    Matcher flags =
        Pattern.compile("flags='([^']*)'").matcher(Files.readString(Run.ROOT.resolve("sluice")));
    assertThat(flags.find()).isTrue();
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(flags.group(1).split("\\s+")));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), program));
    List.of(words).forEach(word -> command.add(word.toString()));
    var builder = new ProcessBuilder(command);
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().put("LC_ALL", "C.UTF-8");
    return builder;
  }

  /** Runs it on two threads and a heap of this many megabytes. */
  static Run withHeap(int megabytes, Object... words) throws IOException, InterruptedException {
    ProcessBuilder builder = sluice(words);
    builder.command().addAll(1, List.of("-Xmx" + megabytes + "m", "-XX:ActiveProcessorCount=2"));
    return Run.of(builder.start());
  }
}
