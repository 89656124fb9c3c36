package dev.sluice.s3;

import dev.sluice.formats.storage.TemporaryFile;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** A multipart upload. Unless it is completed, it is aborted on closing or as the JVM ends. */
final class Multipart implements Closeable {
  private static final int PARTS_AT_ONCE = 8;

  /** An upload of up to this many parts keeps them, so that it can be made again. */
  private static final int KEPT_PARTS = 16;

  private static final Duration ABORT_PATIENCE = Duration.ofSeconds(10);
  private static final Set<Multipart> OPEN = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> OPEN.forEach(Multipart::abort), "sluice-s3-cleanup"));
  }

  private record Sending(TemporaryFile bytes, CompletableFuture<CompletedPart> receipt) {}

  private final Client client;
  private final Location object;
  private final Map<String, String> metadata;
  private final String id;
  private final Deque<Sending> sending = new ArrayDeque<>();
  private final List<CompletedPart> sent = new ArrayList<>();
  private final Deque<TemporaryFile> kept = new ArrayDeque<>();

  private Multipart(Client client, Location object, Map<String, String> metadata, String id) {
    this.client = client;
    this.object = object;
    this.metadata = metadata;
    this.id = id;
  }

  static Multipart begin(Client client, Location object, Map<String, String> metadata)
      throws Failure {
    var request =
        CreateMultipartUploadRequest.builder()
            .bucket(object.bucket())
            .key(object.key())
            .metadata(metadata)
            .build();
    String id =
        client.call(s3 -> CutOff.unlessPresent(s3.createMultipartUpload(request).uploadId()));
    var upload = new Multipart(client, object, metadata, id);
    OPEN.add(upload);
    return upload;
  }

  int partCount() {
    return sent.size() + sending.size();
  }

  /** Takes over the next part, even if it throws. Waits while too many are under way. */
  void send(TemporaryFile bytes) throws IOException, Failure {
    int number = partCount() + 1;
    sending.add(new Sending(bytes, client.start(s3 -> upload(s3, number, bytes))));
    awaitAllBut(PARTS_AT_ONCE - 1);
  }

  private CompletedPart upload(S3Client s3, int number, TemporaryFile bytes) {
    var request =
        UploadPartRequest.builder()
            .bucket(object.bucket())
            .key(object.key())
            .uploadId(id)
            .partNumber(number)
            .build();
    String tag = s3.uploadPart(request, RequestBody.fromFile(bytes.path())).eTag();
    return CompletedPart.builder().partNumber(number).eTag(CutOff.unlessPresent(tag)).build();
  }

  /** Waits until the server has all but the last few parts. */
  void awaitAllBut(int parts) throws IOException, Failure {
    while (sending.size() > parts
        || (!sending.isEmpty() && sending.getFirst().receipt().isDone())) {
      sent.add(client.await(sending.getFirst().receipt()));
      kept.add(sending.removeFirst().bytes());
      if (!isRepeatable()) {
        dropKept();
      }
    }
  }

  private void dropKept() throws IOException {
    while (!kept.isEmpty()) {
      kept.removeFirst().close();
    }
  }

  boolean isRepeatable() {
    return partCount() <= KEPT_PARTS;
  }

  /** Moves the parts to a new upload, and aborts this one. All have arrived, and were kept. */
  Multipart repeat() throws IOException, Failure {
    Multipart next = begin(client, object, metadata);
    try {
      while (!kept.isEmpty()) {
        next.send(kept.removeFirst());
      }
      next.awaitAllBut(0);
    } catch (IOException | Failure | RuntimeException e) {
      next.close();
      throw e;
    }
    abort();
    return next;
  }

  /** Makes the object of the parts that the server has. */
  void complete(@Nullable String ifNoneMatch) throws Failure {
    var request =
        CompleteMultipartUploadRequest.builder()
            .bucket(object.bucket())
            .key(object.key())
            .uploadId(id)
            .ifNoneMatch(ifNoneMatch)
            .multipartUpload(parts -> parts.parts(sent))
            .build();
    client.call(s3 -> CutOff.unlessPresent(s3.completeMultipartUpload(request).eTag()));
    OPEN.remove(this);
  }

  @Override
  public void close() throws IOException {
    try {
      while (!sending.isEmpty()) {
        Sending part = sending.removeFirst();
        // A part that arrives after the abort may be kept, and billed.
        part.receipt().handle((_, _) -> part).join().bytes().close();
      }
      dropKept();
    } finally {
      abort();
    }
  }

  private void abort() {
    if (!OPEN.contains(this)) {
      return;
    }
    try {
      client.call(
          s3 ->
              s3.abortMultipartUpload(
                  upload ->
                      upload
                          .bucket(object.bucket())
                          .key(object.key())
                          .uploadId(id)
                          .overrideConfiguration(call -> call.apiCallTimeout(ABORT_PATIENCE))));
    } catch (Failure _) {
      // No reader sees the parts, and whatever ended the upload is the failure to report.
    }
    OPEN.remove(this);
  }
}
