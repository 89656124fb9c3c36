package dev.sluice.formats.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.OnMiss;
import dev.sluice.Step;
import dev.sluice.Waterfall.StepCount;
import dev.sluice.formats.Batch;
import dev.sluice.formats.ColumnTypes;
import dev.sluice.formats.FileTestBase;
import dev.sluice.formats.Format;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.InvalidOptionException;
import dev.sluice.formats.Output;
import dev.sluice.formats.Sink;
import dev.sluice.formats.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class FilterJobTest extends FileTestBase {
  /** Enough for five blocks. */
  private static final int ROWS = 150_000;

  private static final String HEADER = "id,x,pad\n";

  private static String row(int id, Object x) {
    return id + "," + x + ",some more text";
  }

  private String big(IntFunction<Object> x) throws IOException {
    return write("big.csv", HEADER + lines(ROWS, i -> row(i, x.apply(i))));
  }

  private static Step keysExcept(int missing, OnMiss action) {
    RoaringBitmap keys = RoaringBitmap.bitmapOfRange(0, ROWS);
    keys.remove(missing);
    return Step.keys("id", KeySet.of(keys)).onMiss(action).named("known");
  }

  private List<String> folderListing() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void keepsOrderAndCountsOnAnyThreads(int threads) throws IOException {
    Run run =
        run(
            big(i -> i % 3 == 0 ? "" : i % 3),
            Filter.where("x = 1", "id >= 30"),
            job -> job.threads(threads));
    assertThat(run.text().equals(HEADER + lines(ROWS / 3 - 10, i -> row(3 * i + 31, 1)))).isTrue();
    assertThat(run.result().waterfall().filters())
        .containsExactly(
            new StepCount("x = 1", ROWS, ROWS / 3, ROWS / 3, null),
            new StepCount("id >= 30", ROWS / 3, ROWS / 3 - 10, 0, null));
  }

  @Test
  void returnsCellsAsTyped() throws IOException {
    String file = write("typed.csv", "a;b;c\r\n007;1,10;NA\r\n\"x;y\";2,50;\"\"\r\n8;0,5;1\r\n");
    assertThat(filter(file, "b > 1").text()).isEqualTo("a;b;c\n007;1,10;NA\n\"x;y\";2,50;\"\"\n");
    assertThat(run(file, Filter.where("b > 1"), job -> job.select(List.of("C", "a", "b"))).text())
        .isEqualTo("c;a;b\nNA;007;1,10\n\"\";\"x;y\";2,50\n");
    assertThat(filter(write("tabs.tsv", "a\tb\n1\tx,y\n")).text()).isEqualTo("a,b\n1,\"x,y\"\n");
  }

  @Test
  void startsAgainWhenALateCellChangesATestedType() throws IOException {
    assertThat(filter(big(i -> i == ROWS - 2 ? "1.5" : i == 3 ? "2" : "1"), "x > 1").text())
        .isEqualTo(HEADER + row(3, 2) + "\n" + row(ROWS - 2, 1.5) + "\n");
    assertThat(
            filter(big(i -> i == ROWS - 2 ? "word" : "1"), "x = word")
                .result()
                .waterfall()
                .finalCount())
        .isEqualTo(1);
    assertThat(
            filter(big(i -> i == ROWS - 2 ? "5" : "NA"), "x is null")
                .result()
                .waterfall()
                .finalCount())
        .isEqualTo(ROWS - 1);
    assertThat(
            filter(big(i -> i == ROWS - 2 ? "25/04/2024" : "03/04/2024"), "x < 2024-04-04")
                .result()
                .waterfall()
                .finalCount())
        .isEqualTo(ROWS - 1);
  }

  @Test
  void skipsALenientStepOnlyIfTheTrueTypeCannotRunIt() throws IOException {
    Filter lenient = Filter.of(Step.where("x = word").lenient());
    assertThat(
            run(big(i -> i == ROWS - 2 ? "word" : "1"), lenient, job -> job)
                .result()
                .waterfall()
                .finalCount())
        .isEqualTo(1);
    assertThat(run(big(_ -> "1"), lenient, job -> job).result().waterfall().finalCount())
        .isEqualTo(ROWS);
  }

  @Test
  void typesAnOutputFromRemovedRowsToo() throws IOException {
    List<Schema> opened = new ArrayList<>();
    Output typed =
        layout -> {
          opened.add(layout.schema());
          return Output.stream(OutputStream.nullOutputStream(), Format.CSV).open(layout);
        };
    run(
        big(i -> i == ROWS - 2 ? "007" : "1"),
        Filter.where("id < 2"),
        job -> job.to(typed).select(List.of("x")));
    assertThat(opened)
        .extracting(schema -> schema.findField("x").getType().toString())
        .containsExactly("Int(64, true)", "Utf8");
  }

  @Test
  void reportsAMistypedNameWithoutReadingOn() throws IOException {
    List<Long> progress = new ArrayList<>();
    String file = big(_ -> 1);
    assertThatThrownBy(
            () ->
                run(
                    file,
                    Filter.where("idd > 1"),
                    job -> job.onProgress((done, _) -> progress.add(done))))
        .isInstanceOf(InvalidStepException.class);
    assertThat(progress).isEmpty();
    run(file, Filter.where("id > 1"), job -> job.onProgress((done, _) -> progress.add(done)));
    assertThat(progress).isSorted().endsWith(Files.size(Path.of(file)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void reportsTheFirstErrorWithItsLine(int threads) throws IOException {
    String file =
        big(
            i ->
                i == 100_000
                    ? "word"
                    : i == 100_001 || i == 140_000 ? "1,2" : i == 5 ? "\"1\n\"" : "1");
    assertThatThrownBy(
            () -> run(file, Filter.where("id > 5", "x > 0"), job -> job.threads(threads)))
        .isInstanceOf(DataException.class)
        .hasMessageStartingWith(file + ", line 100003: step 2")
        .hasMessageContaining("word");
    assertThatThrownBy(() -> run(file, Filter.where("id > 5"), job -> job.threads(threads)))
        .hasMessageStartingWith(file + ", line 100004: the row has 4 cells");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void stopEndsTheInputAtTheMiss(int threads) throws IOException {
    String file = big(i -> i == 90_001 ? "1,2" : 1);
    Run run = run(file, Filter.of(keysExcept(90_000, OnMiss.STOP)), job -> job.threads(threads));
    assertThat(run.text().equals(HEADER + lines(90_000, i -> row(i, 1)))).isTrue();
    assertThat(run.result().waterfall().initialCount()).isEqualTo(90_001);
    assertThat(run.result().missPlace()).isEqualTo(file + ", line 90002");
  }

  @Test
  void clearTakesBackEarlierRowsAndRejectsThem() throws IOException {
    String file = big(i -> i % 2);
    options.type("id", ColumnTypes.parse("int")).type("x", ColumnTypes.parse("int"));
    Filter filter =
        Filter.of(Step.where("x = 0"), keysExcept(90_000, OnMiss.CLEAR), Step.where("id > 10"));
    assertThat(run(file, filter, job -> job).text()).isEqualTo(HEADER);
    Run run =
        run(file, filter, job -> job.rejectedTo(Output.file(path("rejected.csv"))).preview(5));
    assertThat(run.text()).isEqualTo(HEADER);
    assertThat(run.result().preview().cells()).isEmpty();
    assertThat(run.result().waterfall().filters())
        .extracting(StepCount::removedCount)
        .containsExactly(45_000L, 45_001L, 0L);
    String rejected =
        "id,x,pad,_failed_step\n"
            + lines(90_001, i -> row(i, i % 2) + (i % 2 == 0 ? ",known" : ",x = 0"));
    assertThat(Files.readString(Path.of(path("rejected.csv"))).equals(rejected)).isTrue();
  }

  @Test
  void explainsEachStep() throws IOException {
    JobResult result =
        run(
                big(i -> i % 4),
                Filter.where("id >= 100000", "x = 9"),
                job -> job.explain(2).select(List.of("id")))
            .result();
    assertThat(result.steps())
        .containsExactly(
            new StepDetail(
                List.of("id"),
                Map.of(),
                0,
                new Rows(List.of("id"), List.of(List.of("0"), List.of("1")))),
            new StepDetail(
                List.of("x"),
                result.steps().get(1).heldValues(),
                50_000,
                new Rows(List.of("id"), List.of(List.of("100000"), List.of("100001")))));
    assertThat(result.steps().get(1).heldValues().get("x"))
        .containsExactlyInAnyOrder("0", "1", "2", "3");
  }

  @Test
  void previewsTheFirstKeptRows() throws IOException {
    Rows preview =
        run(big(i -> i % 50_000 == 0 ? "" : "1"), Filter.where("x is null"), job -> job.preview(2))
            .result()
            .preview();
    assertThat(preview.cells())
        .containsExactly(
            Arrays.asList("0", null, "some more text"),
            Arrays.asList("50000", null, "some more text"));
  }

  @Test
  void readsStandardInputTwiceWhenItMust() throws IOException {
    byte[] text = Files.readAllBytes(Path.of(big(i -> i == ROWS - 1 ? "1.5" : "1")));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Source source = inputs().standardInput(new ByteArrayInputStream(text)).open("-")) {
      new FilterJob(source, Filter.where("x > 0"), allocator)
          .to(Output.stream(out, Format.CSV))
          .run();
    }
    assertThat(Arrays.equals(out.toByteArray(), text)).isTrue();
  }

  @Test
  void streamsAnEndlessInputUntilItsReaderLeaves() throws IOException {
    InputStream input =
        new InputStream() {
          private int count;

          @Override
          public int read() {
            return count++ % 2 == 0 ? 'y' : '\n';
          }

          @Override
          public int read(byte[] bytes, int offset, int length) {
            for (int i = 0; i < length; i++) {
              bytes[offset + i] = (byte) read();
            }
            return length;
          }
        };
    OutputStream closedPipe = OutputStream.nullOutputStream();
    closedPipe.close();
    try (Source source = inputs().standardInput(input).open("-")) {
      FilterJob job =
          new FilterJob(source, Filter.where("y = 'y'"), allocator)
              .to(Output.stream(closedPipe, Format.CSV));
      assertThatThrownBy(job::run).isInstanceOf(IOException.class).hasMessageContaining("closed");
    }
  }

  @Test
  void leavesOldOutputsWhenAnythingFails() throws IOException {
    String file = big(_ -> 1);
    Output old = Output.file(write("old.csv", "old"));
    Output fullDisk = layout -> new FailingSink();
    assertThatThrownBy(
            () -> run(file, Filter.where("id < 99999"), job -> job.to(old).rejectedTo(fullDisk)))
        .hasMessage("No space left on device");
    assertThatThrownBy(
            () -> run(file, Filter.where(), job -> job.to(old).onProgress((_, _) -> job.cancel())))
        .isInstanceOf(CancellationException.class);
    assertThatThrownBy(
            () ->
                run(
                    file,
                    Filter.where(),
                    job -> job.to(old).beforePublish(_ -> Files.size(Path.of(path("absent"))))))
        .isInstanceOf(IOException.class);
    assertThat(Path.of(path("old.csv"))).hasContent("old");
    assertThat(folderListing()).containsExactly("big.csv", "old.csv");
  }

  /** Holds its batches, so that the allocator shows any that the job forgets to close. */
  private static final class FailingSink implements Sink {
    @Override
    public Encoded encode(Batch batch) {
      return new Encoded() {
        @Override
        public long size() {
          return 1;
        }

        @Override
        public void write() throws IOException {
          throw new IOException("No space left on device");
        }

        @Override
        public void close() {
          batch.close();
        }
      };
    }

    @Override
    public void finish() {}
  }

  @Test
  void leaksNothingWhereverMemoryRunsOut() throws IOException {
    String file = write("small.csv", HEADER + lines(500, i -> row(i, i % 7 == 0 ? "" : i / 2.0)));
    int failures = 0;
    for (long limit = 256; limit < 160_000; limit += limit / 4) {
      try (BufferAllocator small = allocator.newChildAllocator("small", 0, limit);
          Source source = new Inputs(small).open(file, file)) {
        new FilterJob(source, Filter.where("x > 100", "pad contains e"), small)
            .rejectedTo(Output.file(path("out.csv")))
            .explain(2)
            .run();
      } catch (OutOfMemoryException e) {
        failures++;
      }
    }
    assertThat(failures).isGreaterThan(5);
    assertThat(folderListing()).containsExactly("out.csv", "small.csv");
  }

  @Test
  void refusesAnOutputThatIsAnInput() throws IOException {
    String file = write("in.csv", "a\n1\n");
    String link = Files.createSymbolicLink(folder.resolve("link.csv"), Path.of(file)).toString();
    for (String output : List.of(file, link, path("./in.csv"))) {
      assertThatThrownBy(() -> run(file, Filter.where(), job -> job.to(Output.file(output))))
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageContaining("also an input");
    }
    Output output = Output.file(path("out.csv"));
    assertThatThrownBy(() -> run(file, Filter.where(), job -> job.to(output).rejectedTo(output)))
        .hasMessageContaining("two outputs");
    assertThatThrownBy(
            () ->
                run(file, Filter.where(), job -> job.to(output).protect(List.of(path("out.csv")))))
        .hasMessageContaining("also an input");
  }

  @Test
  void readsKeysAsPeopleSaveThem() throws IOException {
    String keys =
        write("keys.csv", "\uFEFFWanted;\r\n;\r\nName;Code \r\nAnn;7\r\nBo;9\r\nCy;7\r\n");
    assertThatThrownBy(() -> inputs().keys(keys, List.of("code"), false))
        .hasMessageContaining("keys.csv")
        .hasMessageContaining("7");
    Filter filter = Filter.of(Step.keys("a", inputs().keys(keys, List.of("code"), true)));
    assertThat(run(write("in.csv", "a\n7\n8\n9\n"), filter, job -> job).text())
        .isEqualTo("a\n7\n9\n");
    Filter none =
        Filter.of(
            Step.keys("a", inputs().keys(write("none.csv", "code\n"), List.of("code"), false)));
    assertThat(run(path("in.csv"), none, job -> job).text()).isEqualTo("a\n");
  }
}
