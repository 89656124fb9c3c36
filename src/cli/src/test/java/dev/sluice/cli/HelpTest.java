package dev.sluice.cli;

import static dev.sluice.cli.Run.EXAMPLES;
import static dev.sluice.cli.Run.ROOT;
import static dev.sluice.cli.Run.sluice;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HelpTest {
  private static final Pattern WORD = Pattern.compile("'[^']*'|\"[^\"]*\"|\\S+");

  @TempDir Path folder;

  @Test
  void everyExampleInTheHelpRuns() throws IOException {
    String text =
        sluice("--help").out() + sluice("filter", "-h").out() + sluice("help", "schema").out();
    List<String> examples =
        text.lines()
            .map(String::strip)
            .filter(line -> line.matches("sluice \\w+ examples/.*"))
            .toList();

    assertThat(examples).hasSizeGreaterThan(5);
    for (String example : examples) {
      String arguments = example.substring(example.indexOf("sluice ") + "sluice ".length());
      sluice(WORD.matcher(arguments).results().map(word -> asShellWould(word.group())).toArray())
          .succeeds();
    }
  }

  @Test
  void theManualNamesEveryOption() throws IOException {
    assertThat(manual())
        .contains(new FilterCommand().usage().flags().stream().map(Flag::toString).toList());
  }

  @Test
  void everyJobOfTheRehearsalRuns() {
    Rehearsal.jobs(EXAMPLES.toString(), folder.toString())
        .forEach(job -> sluice(job.toArray()).succeeds());

    assertThat(folder).isNotEmptyDirectory();
  }

  @Test
  void aWrongOrMissingCommandGetsDirections() {
    sluice("fliter").fails(2, "Did you mean filter?");
    assertThat(sluice().exitCode()).isEqualTo(2);
    assertThat(sluice().err()).startsWith("Usage: sluice");
  }

  private static String manual() throws IOException {
    return Files.readString(ROOT.resolve("docs/command.md"));
  }

  private Object asShellWould(String word) {
    if (word.startsWith("examples/")) {
      return ROOT.resolve(word);
    }
    boolean isOutput = word.matches("\\w+\\.[a-z]+");
    return isOutput ? folder.resolve(word) : word.replaceAll("^(['\"])(.*)\\1$", "$2");
  }
}
