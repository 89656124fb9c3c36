package dev.sluice.internal.gather;

import dev.sluice.internal.column.Values;
import org.apache.arrow.memory.ArrowBuf;

/** Shares the input's flat buffers with an output whose rows are one run. */
final class Slices {
  private Slices() {}

  /** Returns false for a layout that must be copied. */
  static boolean add(Values values, Level level, Output output) {
    switch (values) {
      case Values.Fixed fixed -> share(values, fixed.width(), level, output);
      case Values.Encoded encoded -> {
        int width = encoded.codes().width();
        share(values, width, level, output);
        level.pass.perMorsel(
            values.vector(),
            rows -> CodeCheck.check(encoded, rows, rows.target(output.segment(1), width)));
      }
      case Values.Views views -> {
        share(values, Values.Views.WIDTH, level, output);
        ViewGather checker = new ViewGather(views);
        level.pass.perMorsel(values.vector(), rows -> checker.checkAndCopy(rows, null));
      }
      case Values.Bytes bytes -> Pass.guarded(values.vector(), () -> share(bytes, level, output));
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void share(Values values, long width, Level level, Output output) {
    ArrowBuf data = values.vector().getDataBuffer();
    output.add(level.buffers.share(data, level.picks.next(0) * width, level.picks.count() * width));
  }

  /**
   * Strings that do not start their buffer get new offsets, since Arrow would write out the removed
   * rows' bytes before them.
   */
  private static void share(Values.Bytes column, Level level, Output output) {
    long first = level.picks.next(0);
    long count = level.picks.count();
    long width = column.offsets().width();
    long start = column.offsets().get(first);
    if (start == 0) {
      output.add(
          level.buffers.share(
              column.vector().getOffsetBuffer(), first * width, (count + 1) * width));
    } else {
      level.addOffsets(column, output);
    }
    output.add(
        level.buffers.share(
            column.vector().getDataBuffer(), start, column.offsets().get(first + count) - start));
  }
}
