package dev.sluice.internal.gather;

import dev.sluice.DataException;
import dev.sluice.Morsel;
import dev.sluice.internal.Bits;
import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Layouts;
import dev.sluice.internal.column.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Gathers the {@linkplain Flat flat buffers} of a level in one pass, and if it can, while their
 * rows are being selected, so that each column is read from memory once.
 *
 * <p>Room is estimated from a sample. No thread waits for another: a morsel whose place is not yet
 * known is put off, as is one that finds no room, until the buffers have been given their true
 * size.
 */
final class FlatGather {
  private static final int SAMPLED_MORSELS = 8;

  /** A smaller batch is still in the cache after its selection. */
  private static final int LEAST_MORSELS_TO_FUSE = 2 * SAMPLED_MORSELS;

  final Buffers buffers;
  final int morsels;

  private final int rowCount;
  private final Workers workers;
  private final List<Flat> flats = new ArrayList<>();
  private final IdentityHashMap<Values, Flat> flatOfValues = new IdentityHashMap<>();
  private final Chain places;

  /** How many of the flats have room. */
  private int reserved;

  private volatile boolean metDamage;

  FlatGather(int rowCount, Buffers buffers, Workers workers) {
    this.rowCount = rowCount;
    this.buffers = buffers;
    morsels = Math.ceilDiv(rowCount, Morsel.MAX_ROWS);
    this.workers = workers;
    places = new Chain(morsels);
  }

  static boolean canFuse(int rowCount) {
    return rowCount >= LEAST_MORSELS_TO_FUSE * Morsel.MAX_ROWS;
  }

  /** The flat of some values, which is made if there is none yet. */
  Flat flatOf(Values values, Supplier<Flat> maker) {
    return flatOfValues.computeIfAbsent(
        values,
        _ -> {
          flats.add(maker.get());
          return flats.getLast();
        });
  }

  /**
   * Selects every morsel into a bitmap, and gathers along with that if a sample foretells the
   * count.
   *
   * @param mayBeSliced whether rows that are all kept need no gather
   */
  void fuse(long[] bitmap, Supplier<IntConsumer> selectors, boolean mayBeSliced) {
    boolean[] sampled = new boolean[morsels];
    IntConsumer first = selectors.get();
    long sum = 0;
    int most = 0;
    for (int i = 0; i < SAMPLED_MORSELS; i++) {
      int morsel = sampledMorsel(i, morsels - 1);
      first.accept(morsel);
      sampled[morsel] = true;
      sum += count(bitmap, morsel);
      most = Math.max(most, count(bitmap, morsel));
    }
    long expected = Math.min(rowCount, (long) most * morsels * 33 / 32);
    boolean foretold =
        most > 0
            && 4L * most * SAMPLED_MORSELS <= 5 * sum
            && !(mayBeSliced && most == Morsel.MAX_ROWS)
            && reserveEarly(bitmap, expected);
    workers.run(
        morsels,
        () -> {
          IntConsumer selector = selectors.get();
          Copier copier = new Copier(bitmap);
          return morsel -> {
            if (!sampled[morsel]) {
              selector.accept(morsel);
            }
            if (foretold && !metDamage) {
              places.setSize(morsel, count(bitmap, morsel));
              try {
                copier.accept(morsel);
              } catch (DataException _) {
                // An error of the selection comes first, and the gather then meets this again.
                metDamage = true;
              }
            }
          };
        });
  }

  private static int sampledMorsel(int sample, int among) {
    return (int) ((2L * sample + 1) * among / (2 * SAMPLED_MORSELS));
  }

  private boolean reserveEarly(long[] bitmap, long rows) {
    sample(bitmap, morsels - 1);
    if (!affords(rows)) {
      return false;
    }
    flats.forEach(flat -> flat.reserve(rows, true));
    reserved = flats.size();
    return true;
  }

  private void sample(long[] bitmap, int among) {
    MorselRows rows = new MorselRows(bitmap, rowCount);
    int last = -1;
    for (int i = 0; i < SAMPLED_MORSELS && among > 0; i++) {
      int morsel = sampledMorsel(i, among);
      if (morsel != last) {
        rows.moveTo(morsel, 0, count(bitmap, morsel));
        flats.subList(reserved, flats.size()).forEach(flat -> flat.sample(rows));
      }
      last = morsel;
    }
  }

  /**
   * An estimate, and the move of a buffer that outgrows it, must not break the allocator's limit.
   */
  private boolean affords(long rows) {
    long bytes = 0;
    for (Flat flat : flats) {
      bytes += flat.estimate(rows);
    }
    return bytes < buffers.headroom() / 8;
  }

  private int count(long[] bitmap, int morsel) {
    int first = morsel * Picks.MORSEL_WORDS;
    return Bits.count(bitmap, first, Math.min(bitmap.length, first + Picks.MORSEL_WORDS));
  }

  /** Gathers all that is left. The picks are those of {@link #fuse}, if that was called. */
  void finish(Picks picks) {
    if (flats.isEmpty()) {
      return;
    }
    for (int morsel = 0; morsel < morsels; morsel++) {
      if (!places.isSized(morsel)) {
        places.setSize(morsel, picks.before(morsel + 1) - picks.before(morsel));
      }
    }
    if (morsels == 1) {
      finishAlone(picks);
      return;
    }
    if (reserved < flats.size()) {
      sample(picks.words(), morsels);
    }
    reserve(picks.count());
    copyRest(picks);
    settle();
    copyRest(picks);
  }

  /** The same for a single morsel, whose rows are listed only once. */
  private void finishAlone(Picks picks) {
    Copier copier = new Copier(picks.words());
    copier.rows.moveTo(0, picks);
    flats.forEach(flat -> flat.sample(copier.rows));
    reserve(picks.count());
    var _ = copier.copyColumns();
    settle();
    var _ = copier.copyColumns();
  }

  private void reserve(int rows) {
    boolean boldly = affords(rows);
    for (int i = 0; i < flats.size(); i++) {
      flats.get(i).reserve(rows, boldly && i >= reserved);
    }
  }

  private void settle() {
    flats.forEach(flat -> Pass.guarded(flat.vector, flat::settle));
  }

  private void copyRest(Picks picks) {
    int[] rest = new int[morsels];
    int count = 0;
    for (int morsel = 0; morsel < morsels; morsel++) {
      if (!isCopied(morsel)) {
        rest[count++] = morsel;
      }
    }
    workers.run(
        count,
        () -> {
          Copier copier = new Copier(picks.words());
          return task -> copier.accept(rest[task]);
        });
  }

  private boolean isCopied(int morsel) {
    for (Flat flat : flats) {
      if (!flat.copied[morsel]) {
        return false;
      }
    }
    return true;
  }

  private final class Copier {
    private final MorselRows rows;
    private final ArrayDeque<Integer> putOff = new ArrayDeque<>(2);

    Copier(long[] bitmap) {
      rows = new MorselRows(bitmap, rowCount);
    }

    void accept(int morsel) {
      while (!putOff.isEmpty() && copy(putOff.getFirst())) {
        putOff.removeFirst();
      }
      if (!copy(morsel)) {
        putOff.addLast(morsel);
      }
    }

    private boolean copy(int morsel) {
      if (!places.knowsStart(morsel + 1)) {
        return false;
      }
      int target = (int) places.start(morsel);
      rows.moveTo(morsel, target, (int) places.start(morsel + 1) - target);
      boolean placed = copyColumns();
      // By a second round, the thread ahead has mostly got further.
      return placed || copyColumns();
    }

    private boolean copyColumns() {
      boolean placed = true;
      for (Flat flat : flats) {
        try {
          placed &= flat.copied[rows.morsel] || flat.copy(rows);
        } catch (IndexOutOfBoundsException e) {
          throw Layouts.malformed(flat.vector, e);
        }
      }
      return placed;
    }
  }
}
