package dev.sluice.cli;

import static dev.sluice.cli.Run.sluice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Asks the real shells, where they are installed, what they offer. */
@Timeout(120)
class CompletionTest {
  private static final String BASH =
      """
      . ../script; read -ra COMP_WORDS <<<"${1/=/ = }"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      compopt() { paths=; }; paths=1; _sluice
      if ((paths)); then compgen -f "${COMP_WORDS[COMP_CWORD]}"; else echo "${COMPREPLY[@]}"; fi
      """;

  /** Zsh completes only at a terminal. There, the line is completed and then run. */
  private static final String ZSH =
      """
      zmodload zsh/zpty; zpty shell zsh -f -i
      zpty -w shell 'autoload compinit; compinit -u -D; . ../script; sluice() { echo ${@[-1]} >../word; exit }'
      zpty -w shell "$1"$'\\t'; zpty -r shell >/dev/null; cat ../word
      """;

  @TempDir Path folder;

  @BeforeEach
  void putAFileInReach() throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve("here")).resolve("orders.csv"));
  }

  @ParameterizedTest
  @CsvSource({
    "sluice fil, filter",
    "sluice filter ord, orders.csv",
    "sluice filter x.csv --rej, --rejected",
    "sluice filter x.csv --to par, parquet",
    "sluice filter x.csv --op=not, not_null",
    "sluice filter x.csv -o ord, orders.csv",
    "sluice run --layer si, silver",
    "sluice completion z, zsh"
  })
  void everyShellOffersTheOneWordThatFits(String line, String word) throws Exception {
    assertThat(offers("bash", BASH, "bash", line)).containsExactly(word);
    assertThat(offers("zsh", ZSH, "zsh", line)).singleElement().asString().contains(word);
    assertThat(offers("fish", "source ../script; complete -C $argv[1]", line))
        .first()
        .asString()
        .contains(word);
  }

  @Test
  void aWrongOrMissingShellGetsDirections() {
    sluice("completion").fails(2, "bash, zsh, fish");
    sluice("completion", "bsh").fails(2, "unknown shell 'bsh'");
  }

  private List<String> offers(String shell, String program, String... arguments) throws Exception {
    Files.writeString(folder.resolve("script"), sluice("completion", shell).succeeds().out());
    var builder = new ProcessBuilder(shell, "-c", program);
    builder.command().addAll(List.of(arguments));
    builder.directory(folder.resolve("here").toFile()).environment().put("HOME", folder.toString());
    try {
      Run run = Run.of(builder.start());
      assertThat(run.err()).isEmpty();
      return run.lines();
    } catch (IOException e) {
      return abort(shell + " is not installed");
    }
  }
}
