package dev.sluice.bench.data;

import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;

/**
 * One of a seed's tables. The seed picks each column's values, NULL rate, cardinality, skew and
 * order. None of that depends on the number of rows, so a small copy is a fair sample.
 */
public record GeneratedTable(long seed, int index) {
  /** How many tables a seed has. */
  public static final int PER_SEED = 4;

  private static final int ROWS = 1_000_000;
  private static final Pattern NAME = Pattern.compile("generated-(\\d+)-(\\d+)");

  /** Half of all columns have no NULL. */
  private static final List<Double> NULL_RATES =
      List.of(0.0, 0.0, 0.0, 0.0, 0.0, 0.001, 0.01, 0.05, 0.2, 0.5);

  private enum Order {
    SHUFFLED,
    SORTED,
    CLUSTERED
  }

  static GeneratedTable named(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw new IllegalArgumentException("No table is named " + name);
    }
    return new GeneratedTable(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  /** The name that a {@link DataFolder} knows it by. */
  public String name() {
    return "generated-" + seed + "-" + index;
  }

  TableBuilder build(double scale, BufferAllocator allocator) {
    int rows = (int) Math.ceil(ROWS * scale);
    var random = new SplittableRandom(seed * PER_SEED + index).split();
    var table = new TableBuilder(rows, allocator);
    for (GeneratedColumns.Column column : new GeneratedColumns(random.split()).draw(seed + index)) {
      table.column(column.field(), cells(column, rows, random.split()));
    }
    return table;
  }

  private static TableBuilder.Cells cells(
      GeneratedColumns.Column column, int rows, SplittableRandom random) {
    double nullRate = Tables.pick(NULL_RATES, random);
    int distinct = Tables.pick(column.cardinalities(), random);
    double skew = Tables.pick(List.of(1.0, 1.0, 2.0, 3.0), random);
    int tenth = random.nextInt(10);
    Order order = tenth == 0 ? Order.SORTED : tenth == 1 ? Order.CLUSTERED : Order.SHUFFLED;
    long clusters = Tables.pick(List.of(1_000, 5_000), random);
    long salt = random.nextLong();
    return (row, _) -> {
      if (random.nextDouble() < nullRate) {
        return null;
      }
      double position =
          switch (order) {
            case SHUFFLED -> random.nextDouble();
            case SORTED -> (double) row / rows;
            case CLUSTERED -> new SplittableRandom(~salt + row * clusters / rows).nextDouble();
          };
      // All that a value holds follows from its rank, so that equal ranks give equal values.
      long rank = (long) (StrictMath.pow(position, skew) * distinct);
      var own = new SplittableRandom(salt + rank);
      return column.values().at((rank + own.nextDouble()) / distinct, own);
    };
  }
}
