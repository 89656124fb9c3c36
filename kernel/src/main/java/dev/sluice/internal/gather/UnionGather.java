package dev.sluice.internal.gather;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Segments;
import dev.sluice.internal.column.Values;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers unions. The members of a sparse one have its rows; those of a dense one have their own.
 */
final class UnionGather {
  private UnionGather() {}

  static void plan(Values.Unions column, Level level, Output output) {
    if (column.offsets() == null) {
      column.members().forEach(member -> output.children.add(level.add(member, false)));
    } else {
      level.afterwards(column.vector(), () -> gatherDense(column, level, output));
    }
  }

  private static void gatherDense(Values.Unions column, Level level, Output output) {
    Picks picks = level.picks;
    List<long[]> used =
        column.members().stream().map(member -> new long[Bits.words(member.length())]).toList();
    for (int row = picks.next(0); row < picks.rowCount(); row = picks.next(row + 1)) {
      if (column.hasMember(row)) {
        Bits.set(used.get(column.member(row)), column.indexOf(row));
      }
    }
    List<Picks> memberPicks = new ArrayList<>();
    for (Values member : column.members()) {
      memberPicks.add(new Picks(used.get(memberPicks.size()), member.length()));
      output.children.add(level.gatherChild(member, memberPicks.getLast()));
    }
    MemorySegment offsets =
        output.add(level.buffers.allocate((long) picks.count() * Integer.BYTES));
    int written = 0;
    for (int row = picks.next(0); row < picks.rowCount(); row = picks.next(row + 1)) {
      Segments.setInteger(
          offsets,
          Integer.BYTES,
          written++,
          column.hasMember(row)
              ? memberPicks.get(column.member(row)).rank(column.indexOf(row))
              : 0);
    }
  }
}
