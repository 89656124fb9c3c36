package dev.sluice.formats.job;

import dev.sluice.DisplayText;
import dev.sluice.OnMiss;
import dev.sluice.Selection;
import dev.sluice.Waterfall;
import dev.sluice.Waterfall.StepCount;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.OversizedChunkException;
import dev.sluice.formats.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * The few rows and values that a job shows. Workers look for what the chunks accepted so far have
 * not supplied, and their finds are added in order, so the result does not depend on their timing.
 */
final class Samples {
  private static final int VALUES_PER_COLUMN = 5;
  private static final int ROWS_SEARCHED_FOR_VALUES = 200;

  private final Plan plan;
  private final Found all;
  private volatile Waterfall accepted;
  private boolean skippedChunks;

  /** What one chunk, or all so far, supplied. */
  static final class Found {
    final List<List<@Nullable String>> preview = new ArrayList<>();
    final Map<Integer, List<List<@Nullable String>>> removedByStep = new HashMap<>();
    final Map<Integer, Set<String>> valuesByColumn = new HashMap<>();
    final long[] returnedWithout;

    Found(int steps) {
      returnedWithout = new long[steps];
    }
  }

  Samples(Plan plan) {
    this.plan = plan;
    accepted = plan.filter().emptyWaterfall();
    all = new Found(accepted.filters().size());
  }

  /** Looks through a chunk, on any thread. */
  Found find(Chunk chunk, Batch tested, Waterfall counts, Verdicts verdicts) throws IOException {
    Waterfall before = accepted;
    Found found = new Found(counts.filters().size());
    int previewRows = plan.wishes().previewRows();
    if (before.finalCount() < previewRows) {
      int[] kept = verdicts.kept().toIndices();
      found.preview.addAll(
          cells(chunk, Arrays.copyOf(kept, Math.min(kept.length, previewRows)), tested.rowCount()));
    }
    for (int step = 0; step < counts.filters().size(); step++) {
      StepCount earlier = before.filters().get(step);
      if (keptNone(counts.filters().get(step)) && earlier.afterCount() == 0) {
        findValues(step, tested, chunk.start(), found);
      }
      if (plan.wishes().samplesPerStep() != Wishes.NO_EXPLANATION) {
        found.returnedWithout[step] = verdicts.returnedWithout(step);
        if (earlier.removedCount() < plan.wishes().samplesPerStep()) {
          found.removedByStep.put(
              step, cells(chunk, firstRemoved(step, verdicts), tested.rowCount()));
        }
      }
    }
    return found;
  }

  private static boolean keptNone(StepCount step) {
    return step.beforeCount() > 0 && step.afterCount() == 0;
  }

  private int[] firstRemoved(int step, Verdicts verdicts) {
    return IntStream.of(verdicts.removed().toIndices())
        .filter(row -> verdicts.removedBy(row) == step)
        .limit(plan.wishes().samplesPerStep())
        .toArray();
  }

  private List<List<@Nullable String>> cells(Chunk chunk, int[] rows, int rowCount)
      throws IOException {
    List<List<@Nullable String>> cells = new ArrayList<>();
    if (rows.length == 0) {
      return cells;
    }
    while (cells.size() < rows.length) {
      cells.add(new ArrayList<>());
    }
    try (Batch batch = chunk.takeAsTyped(Selection.fromIndices(rows, rowCount), plan.columns())) {
      for (FieldVector vector : batch.rows().getFieldVectors()) {
        DisplayText text = DisplayText.of(vector, batch.dictionaries());
        for (int row = 0; row < rows.length; row++) {
          cells.get(row).add(text.get(row));
        }
      }
    }
    return cells;
  }

  private void findValues(int step, Batch tested, @Nullable Selection existing, Found found) {
    for (int column : plan.filter().columns(step)) {
      DisplayText text =
          DisplayText.of(
              tested.rows().getVector(plan.filter().columns().indexOf(column)),
              tested.dictionaries());
      Set<String> values = found.valuesByColumn.computeIfAbsent(column, _ -> new LinkedHashSet<>());
      for (int row = 0, searched = 0;
          row < tested.rowCount()
              && searched < ROWS_SEARCHED_FOR_VALUES
              && values.size() < VALUES_PER_COLUMN;
          row++) {
        String value = existing == null || existing.contains(row) ? text.get(row) : null;
        if (value != null) {
          searched++;
          values.add(value);
        }
      }
    }
  }

  /** Adds what the next chunk supplied, or null if it was not read, and the counts up to it. */
  void add(@Nullable Found found, Waterfall counts) {
    accepted = counts;
    if (found == null) {
      skippedChunks = true;
      return;
    }
    addUpTo(plan.wishes().previewRows(), all.preview, found.preview);
    for (int step = 0; step < all.returnedWithout.length; step++) {
      all.returnedWithout[step] += found.returnedWithout[step];
      addUpTo(
          plan.wishes().samplesPerStep(),
          removed(step),
          found.removedByStep.getOrDefault(step, List.of()));
    }
    for (Map.Entry<Integer, Set<String>> entry : found.valuesByColumn.entrySet()) {
      Set<String> values =
          all.valuesByColumn.computeIfAbsent(entry.getKey(), _ -> new LinkedHashSet<>());
      addUpTo(VALUES_PER_COLUMN, values, entry.getValue());
    }
  }

  private List<List<@Nullable String>> removed(int step) {
    all.removedByStep.putIfAbsent(step, new ArrayList<>());
    return Objects.requireNonNull(all.removedByStep.get(step));
  }

  private static <T> void addUpTo(int limit, Collection<T> target, Collection<T> more) {
    for (T item : more) {
      if (target.size() < limit) {
        target.add(item);
      }
    }
  }

  /** Reads the first chunk after all, where statistics showed that a step removes every row. */
  void readSkippedValues(Waterfall counts) throws IOException {
    for (int step = 0; skippedChunks && step < counts.filters().size(); step++) {
      if (keptNone(counts.filters().get(step))
          && !all.valuesByColumn.keySet().containsAll(plan.filter().columns(step))) {
        try (Scan scan = plan.scan(false);
            Chunk first = Objects.requireNonNull(scan.next())) {
          findValuesAtStart(step, first);
        }
      }
    }
  }

  private void findValuesAtStart(int step, Chunk chunk) throws IOException {
    try (Batch tested = chunk.read(plan.filter().columns())) {
      findValues(step, tested, chunk.start(), all);
    } catch (OversizedChunkException e) {
      try (Chunk firstHalf = chunk.part(0, 2)) {
        findValuesAtStart(step, firstHalf);
      }
    }
  }

  Rows preview() {
    return new Rows(plan.names(plan.columns()), all.preview);
  }

  List<StepDetail> details(Waterfall counts) {
    List<StepDetail> details = new ArrayList<>();
    List<String> shownColumns = plan.names(plan.columns());
    for (int step = 0; step < counts.filters().size(); step++) {
      List<Integer> columns = plan.filter().columns(step);
      List<String> names = plan.names(columns);
      Map<String, List<String>> held = new LinkedHashMap<>();
      boolean cleared = counts.miss() != null && counts.miss().action() == OnMiss.CLEAR;
      for (int i = 0; !cleared && keptNone(counts.filters().get(step)) && i < columns.size(); i++) {
        held.put(
            names.get(i), List.copyOf(all.valuesByColumn.getOrDefault(columns.get(i), Set.of())));
      }
      details.add(
          new StepDetail(
              names, held, all.returnedWithout[step], new Rows(shownColumns, removed(step))));
    }
    return details;
  }
}
