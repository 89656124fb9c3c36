package dev.sluice.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An option of a command.
 *
 * @param name its long name, without the dashes
 * @param parameter what the help calls its value; null for a switch
 * @param letter its short name, if any
 * @param repeats whether it may be given more than once
 * @param choices the values that a shell offers for it
 */
record Flag(
    String name,
    @Nullable String parameter,
    String help,
    @Nullable String letter,
    boolean repeats,
    List<String> choices) {

  static Flag valued(String name, String parameter, String help) {
    return new Flag(name, parameter, help, null, false, List.of());
  }

  static Flag toggle(String name, String help) {
    return new Flag(name, null, help, null, false, List.of());
  }

  Flag or(char shortName) {
    return new Flag(name, parameter, help, String.valueOf(shortName), repeats, choices);
  }

  Flag repeatable() {
    return new Flag(name, parameter, help, letter, true, choices);
  }

  Flag offering(List<String> values) {
    return new Flag(name, parameter, help, letter, repeats, values);
  }

  boolean takesPath() {
    return parameter != null && (parameter.startsWith("FILE") || parameter.equals("DIR"));
  }

  /** The name tells options apart. A record's own methods take 15 ms to link, at every start. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Flag flag && name.equals(flag.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return "--" + name;
  }
}
