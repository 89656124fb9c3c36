package dev.sluice.formats.ipc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.formats.FormatTest;
import dev.sluice.formats.Source;
import dev.sluice.formats.ipc.IpcSink.Form;
import dev.sluice.formats.storage.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrow's integration files, through the reader, the kernel's gather and the writer. */
class IpcGoldTest extends FormatTest {
  private static final List<LongPredicate> SELECTIONS =
      List.of(
          _ -> true, _ -> false, r -> r % 2 == 0, r -> r % 7 == 3, r -> r > 4, r -> r * r % 11 < 5);

  static List<Path> files() throws IOException {
    return publicFiles("arrow-ipc", ".arrow_file", ".stream");
  }

  @ParameterizedTest
  @MethodSource("files")
  void keepsTheValuesOfItsJson(Path file) throws IOException {
    if (file.toString().matches(".*decimal(32|64).*")) {
      assertThatThrownBy(() -> new IpcSource(input(file), allocator))
          .isInstanceOf(DataException.class)
          .hasMessageMatching(".*column 'f0' is a decimal(32|64), which Arrow Java cannot load.*");
      return;
    }
    List<String> gold = Gold.rows(file);
    for (int i = 0; i < SELECTIONS.size(); i++) {
      LongPredicate keep = SELECTIONS.get(i);
      List<String> expected =
          IntStream.range(0, gold.size()).filter(keep::test).mapToObj(gold::get).toList();
      Form form = i % 2 == 0 ? Form.FILE : Form.STREAM;
      Compression compression = List.of(Compression.values()).get(i % 3);
      InputFile in =
          i == 2
              ? InputFile.spooled("-", new ByteArrayInputStream(Files.readAllBytes(file)))
              : input(file);
      try (Source source = new IpcSource(in, allocator)) {
        byte[] written =
            copy(
                source,
                keep,
                out ->
                    new IpcSink(
                        out, source.schema(), source.dictionaries(), form, compression, allocator));
        try (Source again = new IpcSource(input(save(written, "arrow")), allocator)) {
          assertThat(again.schema()).isEqualTo(source.schema());
          assertThat(cells(again)).isEqualTo(expected);
        }
        if (!file.toString().contains("duplicate_fieldnames")) { // Arrow's reader merges them.
          assertThat(readByArrow(written, form)).isEqualTo(expected);
        }
      }
    }
  }

  private static List<String> cells(Source source) throws IOException {
    List<String> rows = new ArrayList<>();
    take(
        source,
        _ -> true,
        batch -> {
          try (batch) {
            rows.addAll(Gold.rows(batch.rows(), batch.dictionaries()));
          }
        });
    return rows;
  }

  private List<String> readByArrow(byte[] bytes, Form form) throws IOException {
    var channel = new ByteArrayReadableSeekableByteChannel(bytes);
    List<String> rows = new ArrayList<>();
    try (ArrowReader reader =
        form == Form.FILE
            ? new ArrowFileReader(channel, allocator, CommonsCompressionFactory.INSTANCE)
            : new ArrowStreamReader(channel, allocator, CommonsCompressionFactory.INSTANCE)) {
      while (reader.loadNextBatch()) {
        rows.addAll(Gold.rows(reader.getVectorSchemaRoot(), reader));
      }
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cpp-21.0.0/generated_nested.arrow_file", "cpp-21.0.0/generated_nested_dictionary.stream",
        "cpp-21.0.0/generated_binary_view.stream", "cpp-21.0.0/generated_union.stream",
        "cpp-21.0.0/generated_run_end_encoded.arrow_file", "cpp-21.0.0/generated_map.stream",
        "2.0.0-compression/generated_lz4.stream", "2.0.0-compression/generated_zstd.arrow_file"
      })
  void damageIsAnErrorAndNeverACrash(String name) throws IOException {
    byte[] sound = Files.readAllBytes(publicData("arrow-ipc/" + name));
    assertThat(
            refusalsOfDamage(
                sound,
                Integer.getInteger("sluice.trials", 150),
                file -> new IpcSource(file, allocator)))
        .isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"generated_dictionary.arrow_file", "generated_dictionary.stream"})
  void aFileThatIsCutShortIsRefused(String name) throws IOException {
    byte[] sound = Files.readAllBytes(publicData("arrow-ipc/cpp-21.0.0/" + name));
    // Messages end on multiples of 8, where a stream may rightly end too.
    for (int length = 1; length < sound.length - 8; length += 26) {
      byte[] cut = Arrays.copyOf(sound, length);
      for (InputFile file :
          List.of(
              input(save(cut, "arrow")), InputFile.spooled("-", new ByteArrayInputStream(cut)))) {
        assertThatThrownBy(
                () -> {
                  try (file;
                      Source source = new IpcSource(file, allocator)) {
                    rows(source);
                  }
                })
            .isInstanceOf(DataException.class)
            .hasMessageStartingWith(file.name())
            .hasMessageContaining("cut short");
      }
    }
  }
}
