package dev.sluice.s3;

import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.formats.storage.StorageException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * The objects at paths such as {@code s3://bucket/key}. A folder is the keys that start with its
 * own and a slash, so it exists while one of them does.
 *
 * <p>{@link Storage#anywhere} has one with the AWS SDK's usual settings.
 */
public final class S3Storage implements Storage {
  private final Client client;
  private final Blocks blocks;

  /** A storage on a client of your own, which it never closes. */
  public S3Storage(S3Client client) {
    this(new Client(() -> client));
  }

  S3Storage(Client client) {
    this.client = client;
    blocks = new Blocks(client);
  }

  @Override
  public boolean isFolder(String path) throws IOException {
    Location folder = Location.of(path);
    try {
      var page = page(listing(folder, "").maxKeys(1));
      // Where versions are kept, the first pages may hold nothing but deleted keys, and be empty.
      while (page.contents().isEmpty() && page.isTruncated()) {
        page = page(listing(folder, "").continuationToken(page.nextContinuationToken()));
      }
      return !page.contents().isEmpty() || folder.key().isEmpty();
    } catch (Failure e) {
      // Every path is first asked whether it is a Delta table, which is no place to blame.
      Location typed = folder.withKey(folder.key().replaceFirst("(^|/)_delta_log$", ""));
      // Who may read or write an object need not be allowed to list.
      if (e.code().equals(Failure.ACCESS_DENIED)
          && (!typed.equals(folder) || find(path).isPresent())) {
        return false;
      }
      throw e.at(e.code().equals(Failure.NO_SUCH_BUCKET) ? folder.withKey("") : typed);
    }
  }

  @Override
  public Optional<InputFile> find(String path) throws IOException {
    Location object = Location.of(path);
    try {
      return object.isOnlyFolder()
          ? Optional.empty()
          : Optional.of(client.call(s3 -> head(s3, object)));
    } catch (Failure e) {
      if (e.status() == Failure.NOT_FOUND) {
        return Optional.empty();
      }
      throw e.at(object);
    }
  }

  private InputFile head(S3Client s3, Location object) {
    var head = s3.headObject(request -> request.bucket(object.bucket()).key(object.key()));
    if (CutOff.unlessPresent(head.eTag()).matches("(\"[^\"]*)?")) {
      throw new CutOff();
    }
    return file(
        object,
        CutOff.unlessPresent(head.contentLength()),
        CutOff.unlessPresent(head.lastModified()),
        head.eTag());
  }

  @Override
  public Optional<InputFile> assume(String path, long size, Instant modified) throws IOException {
    return Optional.of(file(Location.of(path), size, modified, null));
  }

  private InputFile file(Location object, long size, Instant modified, @Nullable String tag) {
    return new S3File(new Version(object, size, modified, tag), blocks);
  }

  @Override
  public List<InputFile> list(String folder, int depth) throws IOException {
    return list(Location.of(folder), "", depth);
  }

  @Override
  public List<InputFile> listStartingWith(String folder, String start) throws IOException {
    return list(Location.of(folder), start, 1);
  }

  private List<InputFile> list(Location folder, String start, int depth) throws IOException {
    var request = listing(folder, start).delimiter(depth == 1 ? "/" : null);
    List<InputFile> files = new ArrayList<>();
    try {
      for (boolean more = true; more; ) {
        ListObjectsV2Response page = page(request);
        for (S3Object listed : page.contents()) {
          Location object = folder.withKey(listed.key());
          // A key that ends in a slash is how consoles and Hadoop mark an empty folder.
          if (!object.isOnlyFolder() && slashesBelow(folder, object) < depth) {
            files.add(file(object, listed.size(), listed.lastModified(), listed.eTag()));
          }
        }
        more = page.isTruncated();
        request.continuationToken(page.nextContinuationToken());
      }
    } catch (Failure e) {
      throw e.at(folder);
    }
    files.sort(Comparator.comparing(InputFile::name));
    return files;
  }

  private ListObjectsV2Response page(ListObjectsV2Request.Builder request) throws Failure {
    return client.call(
        s3 -> {
          ListObjectsV2Response page = s3.listObjectsV2(request.build());
          if (CutOff.unlessPresent(page.isTruncated())) {
            CutOff.unlessPresent(page.nextContinuationToken());
          }
          return page;
        });
  }

  private static long slashesBelow(Location folder, Location object) {
    return object.key().chars().skip(folder.prefix().length()).filter(c -> c == '/').count();
  }

  /** Keys come back escaped, as XML cannot hold every character. The SDK decodes them. */
  private static ListObjectsV2Request.Builder listing(Location folder, String start) {
    return ListObjectsV2Request.builder()
        .bucket(folder.bucket())
        .prefix(folder.prefix() + start)
        .encodingType(EncodingType.URL);
  }

  @Override
  public OutputFile create(String path) throws IOException {
    return Upload.replacing(client, toWrite(path));
  }

  @Override
  public OutputFile createNew(String path) throws IOException {
    return Upload.ifAbsent(client, toWrite(path));
  }

  private static Location toWrite(String path) throws StorageException {
    Location object = Location.of(path);
    if (object.isOnlyFolder()) {
      throw new StorageException(path, "this is a folder; name a file to write");
    }
    return object;
  }

  @Override
  public void delete(String path) throws IOException {
    Location object = Location.of(path);
    if (object.isOnlyFolder()) {
      return;
    }
    try {
      client.call(s3 -> s3.deleteObject(gone -> gone.bucket(object.bucket()).key(object.key())));
    } catch (Failure e) {
      throw e.at(object);
    }
  }

  @Override
  public boolean isSameFile(String path, String other) throws IOException {
    Location one = Location.of(path);
    Location two = Location.of(other);
    return one.bucket().equals(two.bucket()) && one.prefix().equals(two.prefix());
  }
}
