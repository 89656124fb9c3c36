package dev.sluice.s3;

import java.io.InterruptedIOException;
import java.time.format.DateTimeParseException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.S3Client;

/** The SDK's client, made on first use, with threads for transfers and failures put into words. */
final class Client {
  /** S3 gives one connection under 100 MB/s. The SDK's pool has 50, and callers need some. */
  private static final int TRANSFERS = 32;

  private static final int TRIES = 4;
  private static final int IDLE_SECONDS = 10;

  private final Supplier<S3Client> maker;
  private final Executor transfers = transfers();
  private final Set<String> bucketsThatRefuseOverwrites = ConcurrentHashMap.newKeySet();
  private @Nullable S3Client sdk;

  Client(Supplier<S3Client> maker) {
    this.maker = maker;
  }

  private static Executor transfers() {
    var pool =
        new ThreadPoolExecutor(
            TRANSFERS,
            TRANSFERS,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("sluice-s3-", 0).factory());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private synchronized S3Client sdk() {
    if (sdk == null) {
      sdk = maker.get();
    }
    return sdk;
  }

  /** Makes a request. The SDK repeats it after a dropped connection or a busy server. */
  <T> T call(Function<S3Client, T> request) throws Failure {
    try {
      return untilWhole(request);
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** As {@link #call}, on another thread. */
  <T> CompletableFuture<T> start(Function<S3Client, T> request) {
    return CompletableFuture.supplyAsync(() -> untilWhole(request), transfers);
  }

  /** The SDK does not repeat a request whose reply began well and then broke off. */
  private <T> T untilWhole(Function<S3Client, T> request) {
    for (int tries = 1; ; tries++) {
      try {
        return request.apply(sdk());
      } catch (CutOff | SdkClientException e) {
        if (tries == TRIES || !brokeOff(e)) {
          throw e;
        }
      }
    }
  }

  private static boolean brokeOff(@Nullable Throwable failure) {
    return failure instanceof CutOff
        || failure instanceof XMLStreamException
        || failure instanceof DateTimeParseException
        || (failure != null && brokeOff(failure.getCause()));
  }

  /** The answer to a request that was {@linkplain #start started}. */
  <T> T await(CompletableFuture<T> answer) throws Failure, InterruptedIOException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw failure(e.getCause() == null ? e : e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for S3");
    }
  }

  private synchronized Failure failure(Throwable cause) {
    return Failure.of(cause, sdk);
  }

  /** The buckets that were seen to honour {@code If-None-Match}. */
  Set<String> bucketsThatRefuseOverwrites() {
    return bucketsThatRefuseOverwrites;
  }
}
