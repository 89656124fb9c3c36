package dev.sluice.formats;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Filter;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.formats.storage.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another program changes an input after its first chunk has been read. */
class ChangedInputTest extends FileTestBase {
  private static final int ROWS = 250_000;

  private interface Change {
    void make() throws IOException;
  }

  private Path input(String extension) throws IOException {
    String rows = write("rows.csv", "id\n" + lines(ROWS, i -> "" + (1_000_000 + i)));
    run(rows, Filter.of(), job -> job.to(Output.file(path("input." + extension))));
    return folder.resolve("input." + extension);
  }

  private long countDuring(Change change, String... inputs) throws IOException {
    boolean[] changed = {false};
    try (Source source = inputs().open(inputs)) {
      return new FilterJob(source, Filter.where("id != 1200000"), allocator)
          .threads(1)
          .to(Output.file(path("kept.arrows")))
          .onProgress(
              (_, _) -> {
                try {
                  if (!changed[0]) {
                    changed[0] = true;
                    change.make();
                  }
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              })
          .run()
          .waterfall()
          .initialCount();
    }
  }

  private static void cut(Path file, long size) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.truncate(size);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "csv.gz", "jsonl", "json", "parquet", "arrow", "arrows"})
  void aFileThatIsCutShortIsNamedAndNothingIsWritten(String extension) throws IOException {
    Path whole = input(extension);
    Path file = folder.resolve("cut." + extension);
    // Without its last 8 bytes, a CSV is still whole lines, and a mapping has all its pages.
    for (long size : new long[] {0, Files.size(whole) - 8}) {
      Files.write(file, Files.readAllBytes(whole));
      String[] inputs = size == 0 ? new String[] {"" + file, "" + whole} : new String[] {"" + file};
      assertThatThrownBy(() -> countDuring(() -> cut(file, size), inputs))
          .isInstanceOf(StorageException.class)
          .hasMessage(file + ": it was cut short while it was being read");
      assertThat(folder.resolve("kept.arrows")).doesNotExist();
    }
  }

  @Test
  void aReaderDoesNotEndAsIfAllWereWell() throws IOException {
    Path file = input("arrows");
    try (ArrowReader reader = inputs().reader(file.toString())) {
      cut(file, Files.size(file) - 12);
      assertThatThrownBy(
              () -> {
                while (reader.loadNextBatch()) {}
              })
          .isInstanceOf(StorageException.class);
    }
  }

  @Test
  void aFileMayGrowOrBeReplacedButNotBeWrittenOver() throws IOException {
    Path file = input("csv");
    assertThat(countDuring(() -> Files.writeString(file, "7\n", APPEND), file.toString()))
        .isEqualTo(ROWS + 1);
    Change overwrite = () -> Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThatThrownBy(() -> countDuring(overwrite, file.toString()))
        .hasMessage(file + ": it was changed while it was being read");
    Path other = Path.of(write("other.csv", "id\n1\n"));
    assertThat(countDuring(() -> Files.move(other, file, ATOMIC_MOVE), file.toString()))
        .isEqualTo(ROWS + 1);
  }
}
