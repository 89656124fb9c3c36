package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.run.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SplitterTest {
  @Test
  void everyByteIsInOneTaskInOrderAndNoTaskIsTooLarge() {
    Random random = new Random(5);
    for (int round = 0; round < 300; round++) {
      var splitter =
          new Splitter(1 + random.nextInt(500), random.nextInt(50), 1 + random.nextInt(8));
      List<SourceFile> files =
          IntStream.range(0, random.nextInt(20))
              .mapToObj(
                  i ->
                      new SourceFile(
                          i + (random.nextBoolean() ? ".csv" : ""),
                          random.nextInt(2000),
                          0,
                          "",
                          ""))
              .toList();
      List<List<Piece>> tasks = splitter.split(files, file -> !file.path().endsWith(".csv"));

      List<SourceFile> covered = new ArrayList<>();
      long position = 0;
      for (List<Piece> task : tasks) {
        boolean isOneTextFile = task.size() == 1 && task.getFirst().file().path().endsWith(".csv");
        assertThat(task.stream().mapToLong(Piece::size).sum())
            .isLessThanOrEqualTo(isOneTextFile ? Long.MAX_VALUE : splitter.maxBytes());
        for (Piece piece : task) {
          assertThat(piece.from()).isEqualTo(piece.file().path().endsWith(".csv") ? 0 : position);
          position = piece.to();
          if (position == Long.MAX_VALUE) {
            covered.add(piece.file());
            position = 0;
          }
        }
      }
      assertThat(covered).isEqualTo(files);
    }
  }
}
