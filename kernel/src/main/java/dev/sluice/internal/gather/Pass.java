package dev.sluice.internal.gather;

import dev.sluice.internal.Workers;
import dev.sluice.internal.column.Layouts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.FieldVector;

/** Work that threads share: some on whole columns, and some on each morsel of every column. */
final class Pass {
  private record Job<T>(FieldVector column, T work) {}

  private final Picks picks;
  private final List<Job<Runnable>> whole = new ArrayList<>();
  private final List<Job<Consumer<MorselRows>>> perMorsel = new ArrayList<>();

  Pass(Picks picks) {
    this.picks = picks;
  }

  /** Adds work that cannot be split, such as packing bits, where morsels would share words. */
  void once(FieldVector column, Runnable work) {
    whole.add(new Job<>(column, work));
  }

  void perMorsel(FieldVector column, Consumer<MorselRows> work) {
    perMorsel.add(new Job<>(column, work));
  }

  void run(Workers workers) {
    int morsels = perMorsel.isEmpty() ? 0 : picks.morsels();
    // Waking a helper takes longer than gathering one morsel.
    (picks.morsels() > 1 ? workers : Workers.CALLER)
        .run(
            whole.size() + morsels,
            () -> {
              MorselRows rows = new MorselRows(picks.words(), picks.rowCount());
              return task -> {
                if (task < whole.size()) {
                  guarded(whole.get(task).column(), whole.get(task).work());
                } else {
                  runMorsel(task - whole.size(), rows);
                }
              };
            });
  }

  private void runMorsel(int morsel, MorselRows rows) {
    if (picks.before(morsel + 1) > picks.before(morsel)) {
      rows.moveTo(morsel, picks);
      for (Job<Consumer<MorselRows>> job : perMorsel) {
        try {
          job.work().accept(rows);
        } catch (IndexOutOfBoundsException e) {
          throw Layouts.malformed(job.column(), e);
        }
      }
    }
  }

  static void guarded(FieldVector column, Runnable work) {
    try {
      work.run();
    } catch (IndexOutOfBoundsException e) {
      throw Layouts.malformed(column, e);
    }
  }
}
