package dev.sluice.pipeline.run;

import dev.sluice.delta.WrittenFiles;
import dev.sluice.pipeline.Outcome.Counts;
import dev.sluice.pipeline.Outcome.Status;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What came of an {@link Order}.
 *
 * @param files for each destination, what has been written, also after a failure
 * @param failure why the files must not be committed
 */
public record Delivery(Counts counts, List<WrittenFiles> files, @Nullable Failure failure) {
  /** Why a stage stopped. */
  public record Failure(Status status, String message) {
    /** For bad data, or an error of I/O. */
    public static Failure of(Exception e) {
      return new Failure(Status.FAILED, describe(e));
    }

    private static String describe(Exception e) {
      if (e instanceof FileSystemException file && file.getReason() == null) {
        return e instanceof NoSuchFileException ? file.getFile() + ": no such file" : e.toString();
      }
      // The readers name the flags of sluice filter.
      return Objects.requireNonNullElse(e.getMessage(), e.toString())
          .replace("with --encoding", "with the reader option encoding")
          .replace("say --quote none", "set the reader option quote to \"\"");
    }
  }

  /** For an order of which no row was read. */
  public static Delivery empty(Order order, @Nullable Failure failure) {
    return new Delivery(
        Counts.none(order.stage().rules()),
        Collections.nCopies(order.destinations().size(), WrittenFiles.NONE),
        failure);
  }

  /** Adds up the deliveries for the parts of an input, in order. The first failure counts. */
  public static Delivery sum(Order order, List<Delivery> parts) {
    Counts counts = Counts.none(order.stage().rules());
    Failure failure = null;
    for (Delivery part : parts) {
      counts = counts.plus(part.counts);
      failure = failure != null ? failure : part.failure;
    }
    List<WrittenFiles> files =
        IntStream.range(0, order.destinations().size())
            .mapToObj(
                i -> WrittenFiles.concat(parts.stream().map(part -> part.files.get(i)).toList()))
            .toList();
    return new Delivery(counts, files, failure);
  }
}
