package dev.sluice.s3;

import dev.sluice.formats.storage.Scheme;
import dev.sluice.formats.storage.Storage;
import dev.sluice.formats.storage.StoragePaths;
import java.util.Optional;

/** Gives {@link Storage#anywhere} its {@code s3://} paths, with the AWS SDK's usual settings. */
public final class S3Scheme implements Scheme {
  private static final Storage STORAGE = new S3Storage(new Client(UsualSettings::client));

  /** For the service loader. */
  public S3Scheme() {}

  @Override
  public Optional<Storage> storage(String name) {
    return StoragePaths.isObject(name + "://") ? Optional.of(STORAGE) : Optional.empty();
  }
}
