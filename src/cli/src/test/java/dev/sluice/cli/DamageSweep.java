package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.management.ThreadMXBean;
import dev.sluice.Filter;
import dev.sluice.SluiceException;
import dev.sluice.delta.DeltaTable;
import dev.sluice.formats.Inputs;
import dev.sluice.formats.Output;
import dev.sluice.formats.Source;
import dev.sluice.formats.job.FilterJob;
import dev.sluice.formats.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Damages one file of an input at place after place, and runs a job on each result. */
final class DamageSweep {
  /** The inputs have a few kilobytes, so a run that takes this much has believed a header. */
  private static final long MAX_BYTES = 64 << 20;

  /** Large and negative lengths, little-endian and big-endian. */
  private static final List<String> LIES =
      List.of("ffffff7f", "f0ffffff", "00000010", "7fffff00", "0000000001000000");

  /** About 2^27, 2^31 and 2^41 as Thrift writes a signed number, and 2^28 as it writes a length. */
  private static final List<String> VARINTS =
      List.of("feffff7f", "e0ffffff0f", "feffffffff7f", "ffffff7f");

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final Path input;
  private final Path outputs;
  private final Filter filter;
  private final Random random = new Random(Long.getLong("sluice.seed", 1));
  final List<String> faults = new ArrayList<>();
  int trials;
  int refusals;

  /** What may be read without an error, given what the sound input gives. */
  enum Tolerance {
    /** Checksums cover all the data. */
    SAME_ROWS,
    /** Nothing shows a changed byte, but a cut is seen. */
    CHANGED_BYTES,
    /** Nor is a cut seen that falls between two records. */
    CHANGED_BYTES_OR_FEWER_RECORDS
  }

  DamageSweep(Path input, Filter filter, Path outputs) throws IOException {
    this.input = input;
    this.filter = filter;
    this.outputs = Files.createDirectories(outputs);
  }

  /** Tries about so many places, or all if the file has fewer. */
  void sweep(Path file, int places, Tolerance tolerance) throws IOException {
    byte[] sound = Files.readAllBytes(file);
    String rows = run("csv");
    boolean mayDiffer = tolerance != Tolerance.SAME_ROWS;
    int stride = Math.ceilDiv(sound.length, places);
    for (int from = 0; from < sound.length; from += stride) {
      int at = from + random.nextInt(Math.min(stride, sound.length - from));
      boolean endsRecord = at > 0 && (at % 8 == 0 || sound[at] == '\n' || sound[at - 1] == '\n');
      boolean cutMayPass = tolerance == Tolerance.CHANGED_BYTES_OR_FEWER_RECORDS && endsRecord;
      attempt(file, Arrays.copyOf(sound, at), "cut at " + at, rows, cutMayPass);

      byte[] flipped = sound.clone();
      flipped[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      attempt(file, flipped, "flip at " + at, rows, mayDiffer);

      String lie = LIES.get(random.nextInt(LIES.size()));
      attempt(file, overwritten(sound, at, lie), lie + " at " + at, rows, mayDiffer);

      for (String varint : file.toString().endsWith(".parquet") ? VARINTS : List.<String>of()) {
        attempt(file, spliced(sound, at, varint), "varint " + varint + " at " + at, rows, true);
      }
    }
    Files.write(file, sound);
  }

  private static byte[] overwritten(byte[] sound, int at, String hex) {
    byte[] lie = HexFormat.of().parseHex(hex);
    byte[] bytes = sound.clone();
    int start = at & -Integer.BYTES;
    System.arraycopy(lie, 0, bytes, start, Math.min(lie.length, sound.length - start));
    return bytes;
  }

  /** Puts a longer number in place of one, so that the rest of a Parquet header still parses. */
  private static byte[] spliced(byte[] sound, int at, String hex) {
    byte[] varint = HexFormat.of().parseHex(hex);
    int end = at + 1;
    while (end < sound.length && sound[end - 1] < 0) {
      end++;
    }
    int growth = varint.length - (end - at);
    ByteBuffer bytes = ByteBuffer.allocate(sound.length + growth).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(sound, 0, at).put(varint).put(sound, end, sound.length - end);
    int footerEnd = bytes.capacity() - 2 * Integer.BYTES;
    int footerLength = bytes.getInt(footerEnd) + growth;
    if (at >= footerEnd - footerLength) {
      bytes.putInt(footerEnd, footerLength);
    }
    return bytes.array();
  }

  private void attempt(Path file, byte[] bytes, String damage, String rows, boolean mayDiffer)
      throws IOException {
    // A new file, as the old one may still be mapped.
    Files.delete(file);
    Files.write(file, bytes);
    trials++;
    String what = file.getFileName() + ", " + damage + ": ";
    long allocated = THREADS.getTotalThreadAllocatedBytes();
    try {
      if (!run("csv").equals(rows)) {
        if (!mayDiffer) {
          faults.add(what + "gave other rows");
        }
        run(List.of("parquet", "arrow", "jsonl").get(trials % 3));
      }
    } catch (SluiceException | IOException | UncheckedIOException e) {
      refusals++;
      String message = String.valueOf(e.getMessage());
      boolean namesPlace =
          message.contains(input.getFileName().toString()) || message.contains("column");
      if (!namesPlace
          || message.length() > 500
          || message.matches("(?s).*(Exception|java\\.|Cannot invoke|: null$).*")) {
        faults.add(what + "unclear: " + e);
      }
    } catch (RuntimeException | Error e) {
      faults.add(what + e + " at " + Stream.of(e.getStackTrace()).limit(4).toList());
    }
    if (THREADS.getTotalThreadAllocatedBytes() - allocated > MAX_BYTES) {
      faults.add(what + "took too much heap");
    }
    try (Stream<Path> left = Files.list(outputs)) {
      left.forEach(path -> faults.add(what + "left " + path));
    }
  }

  /** Filters the input into a file, which it reads and deletes. */
  private String run(String format) throws IOException {
    Path output = outputs.resolve("out." + format);
    Storage storage = confined();
    // Not in a try block, so that a leak replaces the error that led to it.
    BufferAllocator allocator = new RootAllocator(MAX_BYTES);
    try (Source source =
        new Inputs(allocator)
            .deltaReader(path -> DeltaTable.require(storage, path).open(allocator))
            .open(input.toString())) {
      new FilterJob(source, filter, allocator).threads(1).to(Output.file(output.toString())).run();
    } finally {
      allocator.close();
    }
    String written = Files.readString(output, ISO_8859_1);
    Files.delete(output);
    return written;
  }

  /** A damaged log may name any path, and none outside the table is to be opened. */
  private Storage confined() {
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (_, method, arguments) -> {
              if (arguments != null
                  && arguments[0] instanceof String path
                  && !(path.startsWith(input.toString()) && !path.contains("/../"))) {
                throw new NoSuchFileException(path, null, "it is outside " + input);
              }
              try {
                return method.invoke(Storage.local(), arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
