package dev.sluice.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Column names between commas. A name that holds a comma goes in backticks or double quotes. */
final class NameList {
  private static final Pattern NAME =
      Pattern.compile("\\G\\s*+(?:`([^`]*)`\\s*|\"([^\"]*)\"\\s*|([^,]+))(,|\\z)");

  private NameList() {}

  static List<String> split(String list) {
    var names = new ArrayList<String>();
    Matcher name = NAME.matcher(list);
    while (name.find()) {
      int spelling = name.group(1) != null ? 1 : name.group(2) != null ? 2 : 3;
      names.add(spelling == 3 ? name.group(spelling).strip() : name.group(spelling));
      if (name.group(4).isEmpty()) {
        return names;
      }
    }
    throw new UsageException("a column name is missing in '" + list + "'");
  }
}
