package dev.sluice.delta;

import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.util.VectorUtils;
import java.io.Serial;
import java.io.Serializable;
import java.net.URI;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A Parquet file that belongs to a version of a table. */
public final class DataFile implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final String path;
  private final long size;
  private final long modified;
  private final TreeMap<String, @Nullable String> partitionValues =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final @Nullable Deletions deletions;

  /** The parts of a {@link DeletionVectorDescriptor}, which cannot be sent to another process. */
  private record Deletions(
      String storageType, String where, @Nullable Integer offset, int size, long cardinality)
      implements Serializable {
    Deletions(DeletionVectorDescriptor vector) {
      this(
          vector.getStorageType(),
          vector.getPathOrInlineDv(),
          vector.getOffset().orElse(null),
          vector.getSizeInBytes(),
          vector.getCardinality());
    }

    DeletionVectorDescriptor descriptor() {
      return new DeletionVectorDescriptor(
          storageType, where, Optional.ofNullable(offset), size, cardinality);
    }
  }

  /**
   * What Delta tells a table's files apart by. A file gets another when rows are deleted from it.
   */
  public record Id(String path, String deletionId) {}

  DataFile(AddFile action) {
    path = action.getPath();
    size = action.getSize();
    modified = action.getModificationTime();
    partitionValues.putAll(VectorUtils.<String, String>toJavaMap(action.getPartitionValues()));
    deletions = action.getDeletionVector().map(Deletions::new).orElse(null);
  }

  /** Its path as the log has it: a URI, which is usually relative to the table. */
  public String path() {
    return path;
  }

  /** Its path and its deletion vector. */
  public Id id() {
    return new Id(path, deletionId());
  }

  /** Its length in bytes. */
  public long size() {
    return size;
  }

  /** When it was written, in milliseconds since 1970. */
  public long modified() {
    return modified;
  }

  /** What names its deletion vector, or the empty string if no row is deleted. */
  public String deletionId() {
    return deletions == null ? "" : deletions.descriptor().getUniqueId();
  }

  @Nullable DeletionVectorDescriptor deletions() {
    return deletions == null ? null : deletions.descriptor();
  }

  /** The protocol makes an empty value NULL, whatever the type. */
  @Nullable String partitionValue(String physicalName) {
    String value = partitionValues.get(physicalName);
    return value == null || value.isEmpty() ? null : value;
  }

  /** Its whole path, given the table's. */
  public String locate(String table) {
    URI uri = URI.create(path);
    if (uri.getScheme() != null && !uri.getScheme().equals("file")) {
      return uri.getScheme() + ":" + uri.getSchemeSpecificPart();
    }
    return uri.getPath().startsWith("/") ? uri.getPath() : table + "/" + uri.getPath();
  }
}
