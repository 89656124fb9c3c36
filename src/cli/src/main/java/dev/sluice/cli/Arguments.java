package dev.sluice.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;

/**
 * A parsed command line.
 *
 * @param operands the words that belong to no option
 * @param options the options, in the order typed
 */
record Arguments(List<String> operands, List<Given> options) {

  /** One use of an option. A switch has the value "true". */
  record Given(Flag flag, String value) {}

  static final Flag HELP = Flag.toggle("help", "Show this help").or('h');

  static Arguments parse(Usage usage, List<String> words) {
    var flags = new LinkedHashMap<String, Flag>();
    flags.put(HELP.name(), HELP);
    usage.flags().forEach(flag -> flags.put(flag.name(), flag));
    CommandLine line = parse(usage, flags, words);
    // An unset shell variable must not come to mean the working directory.
    if (line.getArgList().contains("")) {
      throw new UsageException("an input's name is empty");
    }
    var arguments = new Arguments(line.getArgList(), new ArrayList<>());
    for (Option option : line.getOptions()) {
      Flag flag = Objects.requireNonNull(flags.get(option.getLongOpt()));
      if (!flag.repeats() && arguments.has(flag)) {
        throw new UsageException(flag + " is given twice");
      }
      arguments.options.add(new Given(flag, option.getValue("true")));
    }
    return arguments;
  }

  private static CommandLine parse(Usage usage, Map<String, Flag> flags, List<String> words) {
    var options = new Options();
    for (Flag flag : flags.values()) {
      options.addOption(new Option(flag.letter(), flag.name(), flag.parameter() != null, null));
    }
    // Quotes belong to the value, and an abbreviation would break when an option is added.
    DefaultParser parser =
        DefaultParser.builder()
            .setStripLeadingAndTrailingQuotes(false)
            .setAllowPartialMatching(false)
            .get();
    try {
      return parser.parse(options, words.toArray(String[]::new));
    } catch (UnrecognizedOptionException e) {
      String typed = e.getOption().replaceFirst("=.*", "");
      List<String> known = flags.values().stream().map(Flag::toString).toList();
      throw known.contains(typed)
          ? new UsageException(typed + " takes no value", e)
          : UsageException.unknown(
              "option", typed, known, "See sluice " + usage.name() + " --help");
    } catch (MissingArgumentException e) {
      Flag flag = Objects.requireNonNull(flags.get(e.getOption().getLongOpt()));
      throw new UsageException(
          flag + " needs a value. Write one that starts with a dash as " + flag + "=-x", e);
    } catch (ParseException e) {
      throw new UsageException(String.valueOf(e.getMessage()), e);
    }
  }

  boolean has(Flag flag) {
    return !all(flag).isEmpty();
  }

  List<String> all(Flag flag) {
    var values = new ArrayList<String>();
    for (Given given : options) {
      if (given.flag().equals(flag)) {
        values.add(given.value());
      }
    }
    return values;
  }

  Optional<String> value(Flag flag) {
    return all(flag).stream().findFirst();
  }

  Optional<String> path(Flag flag) {
    if (all(flag).contains("")) {
      throw new UsageException(flag + " needs a path, but is empty");
    }
    return value(flag);
  }

  Optional<Integer> integer(Flag flag, int min, int max) {
    Optional<String> text = value(flag);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    int number = text.get().matches("[0-9]{1,9}") ? Integer.parseInt(text.get()) : -1;
    if (number < min || number > max) {
      throw new UsageException(
          "%s takes a whole number from %d to %d, not '%s'".formatted(flag, min, max, text.get()));
    }
    return Optional.of(number);
  }
}
