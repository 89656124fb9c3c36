package dev.sluice.s3;

import dev.sluice.formats.storage.AbstractOutput;
import dev.sluice.formats.storage.StorageException;
import dev.sluice.formats.storage.TemporaryFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/**
 * An object being written. Its parts wait on disk, since a Delta commit has many such files open.
 *
 * <p>When a reply is lost the SDK asks again, and is then refused because of what its first request
 * did. So each object carries a random mark, which tells our own from a rival's.
 */
final class Upload extends AbstractOutput {
  private static final String MARK = "sluice-write";
  private static final String ANY_OBJECT = "*";

  /** S3 takes 10,000 parts of up to 5 GB. Doubling their size every 1,000 reaches 8 TB. */
  private static final long FIRST_PART_BYTES = 8 << 20;

  private static final int PARTS_OF_ONE_SIZE = 1000;

  private static final int CONFLICT_TRIES = 5;
  private static final Duration CONFLICT_PAUSE = Duration.ofMillis(100);

  private final Client client;
  private final Location object;
  private final boolean exclusive;
  private final String mark = UUID.randomUUID().toString();
  private @Nullable Multipart multipart;
  private @Nullable TemporaryFile part;
  private long partBytes;

  private Upload(Client client, Location object, boolean exclusive) {
    this.client = client;
    this.object = object;
    this.exclusive = exclusive;
  }

  /**
   * Begins on the server at once, whatever the size will be. A place that cannot be written then
   * stops a job before its work, and all of a job's outputs arrive before any is published.
   */
  static Upload replacing(Client client, Location object) throws IOException {
    var upload = new Upload(client, object, /* exclusive= */ false);
    try {
      upload.multipart();
    } catch (Failure e) {
      throw e.at(object);
    }
    return upload;
  }

  /** Takes one conditional request, unless it grows beyond a part. */
  static Upload ifAbsent(Client client, Location object) {
    return new Upload(client, object, /* exclusive= */ true);
  }

  private Multipart multipart() throws Failure {
    if (multipart == null) {
      multipart = Multipart.begin(client, object, Map.of(MARK, mark));
    }
    return multipart;
  }

  private TemporaryFile part() throws IOException {
    if (part == null) {
      part = TemporaryFile.scratch();
    }
    return part;
  }

  @Override
  protected void append(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      int doublings = multipart == null ? 0 : multipart.partCount() / PARTS_OF_ONE_SIZE;
      int count = (int) Math.min(bytes.remaining(), (FIRST_PART_BYTES << doublings) - partBytes);
      if (count == 0) {
        sendPart();
      } else {
        stage(bytes.slice(bytes.position(), count));
        bytes.position(bytes.position() + count);
      }
    }
  }

  private void stage(ByteBuffer bytes) throws StorageException {
    try {
      partBytes += bytes.remaining();
      part().append(bytes);
    } catch (IOException e) {
      throw new StorageException(
          object.toString(), "cannot keep a part in java.io.tmpdir: " + e.getMessage());
    }
  }

  private void sendPart() throws IOException {
    try {
      Multipart upload = multipart();
      TemporaryFile full = part();
      part = null;
      partBytes = 0;
      upload.send(full);
    } catch (Failure e) {
      throw e.at(object);
    }
  }

  @Override
  public void finish() throws IOException {
    Multipart upload = multipart;
    if (upload == null) {
      return;
    }
    if (part != null || upload.partCount() == 0) {
      sendPart();
    }
    try {
      upload.awaitAllBut(0);
    } catch (Failure e) {
      throw e.at(object);
    }
  }

  @Override
  public void publish() throws IOException {
    finish();
    for (int tries = 1; ; tries++) {
      try {
        // After a conflict S3 completes no upload: its parts must come again, under a new id.
        if (tries > 1 && multipart != null) {
          multipart = multipart.repeat();
        }
        commit();
        break;
      } catch (Failure e) {
        if (wasWrittenDespite(e)) {
          break;
        }
        // S3 refuses a conditional write while another is under way, which may yet fail or be ours.
        if (e.status() != Failure.CONFLICT
            || tries == CONFLICT_TRIES
            || (multipart != null && !multipart.isRepeatable())) {
          throw e.at(object);
        }
        LockSupport.parkNanos(CONFLICT_PAUSE.toNanos() << tries);
      }
    }
    if (multipart == null && !client.bucketsThatRefuseOverwrites().contains(object.bucket())) {
      requireRefusal();
    }
  }

  private void commit() throws IOException, Failure {
    String condition = exclusive ? ANY_OBJECT : null;
    if (multipart != null) {
      multipart.complete(condition);
      return;
    }
    var request =
        PutObjectRequest.builder()
            .bucket(object.bucket())
            .key(object.key())
            .metadata(Map.of(MARK, mark))
            .ifNoneMatch(condition)
            .build();
    RequestBody body = RequestBody.fromFile(part().path());
    client.call(s3 -> s3.putObject(request, body));
  }

  /**
   * Whether the object is ours although the request failed.
   *
   * @throws FileAlreadyExistsException only if it is certain that ours will never be there
   */
  private boolean wasWrittenDespite(Failure failure) throws IOException {
    if (failure.status() == Failure.FORBIDDEN) {
      return false;
    }
    try {
      if (mark.equals(client.call(this::markOnServer))) {
        return true;
      }
    } catch (Failure e) {
      if (e.status() == Failure.NOT_FOUND) {
        return false;
      }
      throw new StorageException(
          object.toString(), "it is unknown whether this was written, as " + e.getMessage());
    }
    if (exclusive) {
      throw new FileAlreadyExistsException(object.toString());
    }
    return false;
  }

  /** Not by a HEAD, as only a byte of the body proves that no header was lost. */
  private String markOnServer(S3Client s3) {
    return s3.getObject(
        request -> request.bucket(object.bucket()).key(object.key()).range("bytes=0-0"),
        (reply, body) -> {
          var _ = Blocks.receive(body, 1);
          return reply.metadata().getOrDefault(MARK, "");
        });
  }

  /**
   * Puts the same bytes again, once for a bucket. A server that ignores the condition would let one
   * commit replace another unnoticed.
   */
  private void requireRefusal() throws IOException {
    try {
      commit();
    } catch (Failure e) {
      if (e.status() == Failure.PRECONDITION_FAILED) {
        client.bucketsThatRefuseOverwrites().add(object.bucket());
      }
      return;
    }
    throw new StorageException(
        object.toString(),
        "the server ignores If-None-Match, without which Delta commits could be lost");
  }

  @Override
  public void close() throws IOException {
    try (Multipart _ = multipart;
        TemporaryFile _ = part) {
      part = null;
    }
  }
}
