package dev.sluice.internal.gather;

import dev.sluice.internal.column.Values;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;

/** Gathers string and binary views, and retains the buffers that they point into. */
final class ViewGather {
  private ViewGather() {}

  static void plan(Values.Views column, Level level, Output output) {
    level.addFixed(column.vector(), column.vector().getDataBuffer(), Values.Views.WIDTH, output);
    for (ArrowBuf buffer : ((BaseVariableWidthViewVector) column.vector()).getDataBuffers()) {
      output.add(level.buffers.share(buffer));
    }
  }
}
