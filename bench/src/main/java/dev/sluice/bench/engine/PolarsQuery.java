package dev.sluice.bench.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A query for Polars. What its SQL lacks is written {@code [[column.str.method(arguments)]]}, and
 * becomes a column that its expression API computes in the same plan.
 */
record PolarsQuery(String sql, List<Call> calls) {
  private static final Pattern CALL = Pattern.compile("\\[\\[(\\w+)\\.([\\w.]+)\\((.*?)\\)]]");

  /** A method by its name in Python, with its arguments as a JSON array. */
  record Call(String name, String column, String method, String arguments) {}

  static PolarsQuery of(String text) {
    List<Call> calls = new ArrayList<>();
    String sql =
        CALL.matcher(text)
            .replaceAll(
                call -> {
                  String name = "computed" + calls.size();
                  calls.add(
                      new Call(name, call.group(1), call.group(2), "[" + call.group(3) + "]"));
                  return name;
                });
    return new PolarsQuery(sql, calls);
  }
}
