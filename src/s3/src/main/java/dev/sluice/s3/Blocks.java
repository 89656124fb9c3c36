package dev.sluice.s3;

import dev.sluice.formats.storage.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * The blocks of objects that were fetched last, or are on their way. Small reads near each other
 * share a request, a long one becomes several at once, and a hint only starts them early.
 */
final class Blocks {
  /** Takes under a millisecond to arrive, beside a round trip of twenty or more. */
  private static final int BLOCK_BYTES = 64 << 10;

  /** 4 MB: about as long to arrive as to ask for, and little to repeat if the connection drops. */
  private static final int BLOCKS_PER_REQUEST = 64;

  private static final long CAPACITY_BYTES =
      Math.min(96 << 20, Runtime.getRuntime().maxMemory() / 4);

  /** More would push out blocks that have not been read yet. */
  static final long MAX_PREFETCH_BYTES = CAPACITY_BYTES / 4;

  private record Key(Version object, long index) {}

  private final Client client;
  private final SequencedMap<Key, CompletableFuture<byte[]>> byLastUse = new LinkedHashMap<>();

  Blocks(Client client) {
    this.client = client;
  }

  /** Fills {@code target} from a position. */
  void read(Version object, long position, ByteBuffer target) throws IOException {
    if (position < 0 || target.remaining() > object.size() - position) {
      throw new EOFException(object.location() + " ends too soon; it may be cut off");
    }
    int skip = (int) (position % BLOCK_BYTES);
    for (var coming : request(object, position, target.remaining())) {
      byte[] block = await(object, coming);
      target.put(block, skip, Math.min(block.length - skip, target.remaining()));
      skip = 0;
    }
  }

  /** Starts to fetch the part of a range that lies in the object. */
  void prefetch(Version object, long position, long length) {
    if (position >= 0) {
      long inside = Math.min(length, object.size() - position);
      var _ = request(object, position, Math.min(inside, MAX_PREFETCH_BYTES));
    }
  }

  private synchronized List<CompletableFuture<byte[]>> request(
      Version object, long position, long length) {
    List<CompletableFuture<byte[]>> blocks = new ArrayList<>();
    long end = length <= 0 ? 0 : Math.ceilDiv(position + length, BLOCK_BYTES);
    for (long index = position / BLOCK_BYTES; index < end; index++) {
      Key key = new Key(object, index);
      if (isMissing(key)) {
        startFetching(object, index, Math.min(end, index + BLOCKS_PER_REQUEST));
      }
      blocks.add(byLastUse.get(key));
      var _ = byLastUse.putLast(key, blocks.getLast());
    }
    while (byLastUse.size() > CAPACITY_BYTES / BLOCK_BYTES) {
      byLastUse.pollFirstEntry();
    }
    return blocks;
  }

  private boolean isMissing(Key key) {
    CompletableFuture<byte[]> block = byLastUse.get(key);
    return block == null || block.isCompletedExceptionally();
  }

  /** One request for the missing blocks that follow each other from the first. */
  private void startFetching(Version object, long first, long limit) {
    long end = first + 1;
    while (end < limit && isMissing(new Key(object, end))) {
      end++;
    }
    long to = Math.min(object.size(), end * BLOCK_BYTES);
    var fetched = client.start(s3 -> fetch(s3, object, first * BLOCK_BYTES, to));
    for (long index = first; index < end; index++) {
      int own = (int) (index - first);
      var _ = byLastUse.put(new Key(object, index), fetched.thenApply(blocks -> blocks.get(own)));
    }
  }

  private static List<byte[]> fetch(S3Client s3, Version object, long from, long to) {
    var request =
        GetObjectRequest.builder()
            .bucket(object.location().bucket())
            .key(object.location().key())
            .ifMatch(object.tag())
            .range("bytes=" + from + "-" + (to - 1))
            .build();
    List<byte[]> blocks =
        s3.getObject(
            request,
            (reply, body) -> {
              if (isOf(object, reply, from, to)) {
                return receive(body, to - from);
              }
              // The reply may only have ended within its headers.
              var _ = receive(body, 1);
              body.abort();
              return List.of();
            });
    if (blocks.isEmpty()) {
      throw S3Exception.builder().statusCode(Failure.PRECONDITION_FAILED).build();
    }
    return blocks;
  }

  /** Not every server honours {@code If-Match}, and some objects are known only by their size. */
  private static boolean isOf(Version object, GetObjectResponse reply, long from, long to) {
    boolean inPlace =
        reply.contentRange() == null
            ? to - from == object.size() && Objects.equals(reply.contentLength(), object.size())
            : reply.contentRange().equals("bytes " + from + "-" + (to - 1) + "/" + object.size());
    return inPlace
        && (object.tag() == null
            || reply.eTag() == null
            || reply.eTag().replace("\"", "").equals(object.tag().replace("\"", "")));
  }

  /** The next bytes of a reply. If it ends before them, the SDK asks again. */
  static List<byte[]> receive(InputStream body, long length) {
    List<byte[]> blocks = new ArrayList<>();
    try {
      for (long left = length; left > 0; left -= BLOCK_BYTES) {
        byte[] block = new byte[(int) Math.min(left, BLOCK_BYTES)];
        if (body.readNBytes(block, 0, block.length) < block.length) {
          throw new EOFException("the reply was cut off");
        }
        blocks.add(block);
      }
    } catch (IOException e) {
      throw RetryableException.create("the reply was cut off", e);
    }
    return blocks;
  }

  private byte[] await(Version object, CompletableFuture<byte[]> block) throws IOException {
    try {
      return client.await(block);
    } catch (Failure e) {
      String path = object.location().toString();
      throw switch (e.status()) {
        case Failure.PRECONDITION_FAILED, Failure.RANGE_NOT_SATISFIABLE ->
            new StorageException(
                path,
                object.tag() == null
                    ? "it no longer has the size that was recorded"
                    : "it changed while it was being read; run again");
        case Failure.NOT_FOUND -> new StorageException(path, "it was listed, but is gone");
        default -> e.at(object.location());
      };
    }
  }
}
