package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;

/** {@code sluice completion}. Its scripts are made from the usages, as the help is. */
final class CompletionCommand implements Command {
  private static final String NAME = "completion";
  private static final List<String> SHELLS = List.of("bash", "zsh", "fish");

  @Override
  public Usage usage() {
    return new Usage(
        NAME,
        "bash|zsh|fish",
        "Print a script with which a shell completes commands, options and values.",
        List.of(),
        """
        Add the line for your shell to its start-up file:
          eval "$(sluice completion bash)"    # ~/.bashrc
          eval "$(sluice completion zsh)"     # ~/.zshrc, after compinit
          sluice completion fish | source     # ~/.config/fish/config.fish
        """);
  }

  @Override
  public void run(Arguments arguments, Streams streams) throws IOException {
    List<Usage> usages = Sluice.usages();
    String shell = String.join(" ", arguments.operands());
    streams.print(
        switch (shell) {
          case "bash" -> bash(usages);
          case "zsh" -> zsh(usages);
          case "fish" -> fish(usages);
          case "" -> throw new UsageException("name a shell: " + String.join(", ", SHELLS));
          default -> throw UsageException.unknown("shell", shell, SHELLS);
        });
  }

  private static String bash(List<Usage> usages) {
    var cases = new StringBuilder();
    for (Usage usage : usages) {
      for (Flag flag : usage.flags()) {
        if (flag.parameter() != null) {
          String letter = flag.letter() == null ? "" : "|" + usage.name() + ":-" + flag.letter();
          String action = flag.takesPath() ? "return" : "words=" + quoted(choices(flag));
          cases.append("    %s:%s%s) %s ;;\n".formatted(usage.name(), flag, letter, action));
        }
      }
      String options = usage.flags().stream().map(flag -> flag + " ").collect(joining());
      cases.append(
          usage.name().equals(NAME)
              ? "    %s:*) words='%s' ;;\n".formatted(NAME, String.join(" ", SHELLS))
              : "    %s:*) [[ $word == -* ]] || return; words='%s--help' ;;\n"
                  .formatted(usage.name(), options));
    }
    return """
        _sluice() {
          local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=
          # Bash cuts --to=csv into three words.
          [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD-2]}
          [[ $word != = ]] || word=
          COMPREPLY=()
          if ((COMP_CWORD == 1)); then
            words='%s --help --version'
          else case ${COMP_WORDS[1]}:$before in
        %s  esac; fi
          compopt +o default 2>/dev/null
          COMPREPLY=($(compgen -W "$words" -- "$word"))
        }
        complete -o default -F _sluice sluice
        """
        .formatted(usages.stream().map(Usage::name).collect(joining(" ")), cases);
  }

  private static String zsh(List<Usage> usages) {
    var commands = new StringBuilder();
    var cases = new StringBuilder();
    for (Usage usage : usages) {
      commands.append("    ").append(quoted(usage.name() + ":" + usage.summary())).append('\n');
      cases.append("    ").append(usage.name()).append(") _arguments --help");
      for (Flag flag : usage.flags()) {
        cases.append(zshOption(flag, flag + (flag.parameter() == null ? "" : "=")));
        if (flag.letter() != null) {
          cases.append(zshOption(flag, "-" + flag.letter()));
        }
      }
      cases.append(
          usage.name().equals(NAME)
              ? " ':shell:(%s)' ;;\n".formatted(String.join(" ", SHELLS))
              : " '*:file:_files' ;;\n");
    }
    return """
        _sluice() {
          local -a subcommands=(
        %s  )
          if ((CURRENT == 2)); then
            _describe command subcommands
            return
          fi
          shift words
          ((CURRENT--))
          case $words[1] in
        %s  esac
        }
        compdef _sluice sluice
        """
        .formatted(commands, cases);
  }

  private static String zshOption(Flag flag, String spelling) {
    String help = summary(flag).replaceAll("[\\[\\]:\\\\]", "\\\\$0");
    String values = flag.choices().isEmpty() ? " " : "(" + choices(flag) + ")";
    String value =
        flag.parameter() == null ? "" : ":value:" + (flag.takesPath() ? "_files" : values);
    return " \\\n      "
        + quoted((flag.repeats() ? "*" : "") + spelling + "[" + help + "]" + value);
  }

  private static String fish(List<Usage> usages) {
    var script = new StringBuilder("complete -c sluice -n __fish_use_subcommand -l version\n");
    script.append("complete -c sluice -l help\n");
    for (Usage usage : usages) {
      script.append(
          "complete -c sluice -n __fish_use_subcommand -f -a %s -d %s\n"
              .formatted(usage.name(), quoted(usage.summary())));
      String start = "complete -c sluice -n '__fish_seen_subcommand_from " + usage.name() + "'";
      for (Flag flag : usage.flags()) {
        script.append(start).append(" -l ").append(flag.name());
        script.append(flag.letter() == null ? "" : " -s " + flag.letter());
        if (flag.parameter() != null) {
          script.append(flag.takesPath() ? " -r" : " -x -a " + quoted(choices(flag)));
        }
        script.append(" -d ").append(quoted(summary(flag))).append('\n');
      }
      if (usage.name().equals(NAME)) {
        script
            .append(start)
            .append(" -f -a ")
            .append(quoted(String.join(" ", SHELLS)))
            .append('\n');
      }
    }
    return script.toString();
  }

  private static String choices(Flag flag) {
    return String.join(" ", flag.choices());
  }

  private static String summary(Flag flag) {
    return flag.help().strip().replaceAll("\\s+", " ");
  }

  /** All three shells read this alike. */
  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
