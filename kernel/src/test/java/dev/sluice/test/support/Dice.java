package dev.sluice.test.support;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Seeded chance, leaning toward the edges at which kernels change their ways. */
public final class Dice {
  public static final int MORSEL = 16_384;

  /** Set {@code -Dsluice.test.seed} to try other cases. */
  private static final long SEED = Long.getLong("sluice.test.seed", 0);

  /** The percentage of the usual number of trials, from {@code -Dsluice.test.effort}. */
  private static final int EFFORT = Integer.getInteger("sluice.test.effort", 100);

  /** Each of the build's runs, named by {@code -Dsluice.test.path}, tries other cases. */
  private static final String PATH = System.getProperty("sluice.test.path", "");

  private static final int[] EDGES = {2, 4, 8, 16, 32, 64, 128, 192, 256, 512, 1024, 1536, 2048};

  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Runs a property, and names the trial that breaks it. */
  public static void trials(Object subject, int count, Consumer<Dice> property) {
    for (int trial = 0; trial < Math.max(1, count * EFFORT / 100); trial++) {
      try {
        property.accept(new Dice((SEED * 1_000_003 + (PATH + subject).hashCode()) * 8191 + trial));
      } catch (RuntimeException | AssertionError failure) {
        throw new AssertionError(
            "trial %d of %s with seed %d: %s".formatted(trial, subject, SEED, failure), failure);
      }
    }
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean oneIn(int times) {
    return below(times) == 0;
  }

  public long anyLong() {
    return random.nextLong();
  }

  public byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  public int pick(int... choices) {
    return choices[below(choices.length)];
  }

  public void shuffle(List<?> list) {
    Collections.shuffle(list, random);
  }

  /** A number of rows, one time in six at or past the end of a morsel. */
  public int length() {
    // A run that forces a vector width has few trials, and short batches are not vectorized.
    int length = anyLength();
    return length < 512 && Integer.getInteger("sluice.vectorBits", 0) > 0 ? length + 512 : length;
  }

  private int anyLength() {
    return switch (below(12)) {
      case 0 -> below(3);
      case 1 -> pick(1, 1, 2, 3) * MORSEL + below(3) - 1;
      case 2 -> MORSEL + below(2 * MORSEL);
      case 3, 4, 5 -> below(3000);
      default -> pick(EDGES) + below(3) - 1;
    };
  }

  /** No rows, all, a sparse or dense scattering, one run, or clusters. */
  public BitSet rows(int length) {
    BitSet rows = new BitSet();
    switch (below(10)) {
      case 0 -> {}
      case 1 -> rows.set(0, length);
      case 2 -> {
        int from = below(length + 1);
        rows.set(from, from + below(length - from + 1));
      }
      case 3, 4 -> {
        int span = pick(10, 70, 200, 1500, 20_000);
        for (int row = below(span) * below(2); row < length; row += below(span)) {
          int end = Math.min(length, row + 1 + below(span));
          rows.set(row, end);
          row = end;
        }
      }
      default -> {
        int perMille = pick(1, 10, 30, 100, 250, 500, 750, 900, 990, 999);
        IntStream.range(0, length).filter(_ -> below(1000) < perMille).forEach(rows::set);
      }
    }
    return rows;
  }
}
