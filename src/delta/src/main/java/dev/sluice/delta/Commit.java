package dev.sluice.delta;

import dev.sluice.formats.InvalidOptionException;
import io.delta.kernel.Operation;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.Format;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.commit.DefaultFileSystemManagedTableOnlyCommitter;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.SchemaIterable;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The next version of a table: its metadata and protocol, and the commit that makes it. Kernel's
 * public builders can neither replace a table nor add a column to one without column mapping, so
 * this fills in the transaction that they would make.
 */
final class Commit {
  /** Delta allows these in a name only with column mapping. */
  private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\n\t=]");

  private static final Map<String, String> MAPPING_BY_NAME =
      Map.of(ColumnMapping.COLUMN_MAPPING_MODE_KEY, "name");

  /** Replaying this many commits takes less time than starting the reader of checkpoints. */
  private static final Map<String, String> DEFAULTS = Map.of("delta.checkpointInterval", "100");

  private final Log log;
  private final @Nullable DeltaTable base;
  private final boolean replaces;
  private final Metadata metadata;

  Commit(Log log, @Nullable DeltaTable base, boolean replaces, TableDefinition definition) {
    this.log = log;
    this.base = base;
    this.replaces = replaces;
    metadata =
        withColumnIds(base == null || replaces ? fresh(definition) : grown(base, definition));
    TableFeatures.validateKernelCanWriteToTable(protocol(List.of()), metadata, log.path());
  }

  static void checkProperties(Map<String, String> properties) {
    try {
      var _ = TableConfig.validateAndNormalizeDeltaProperties(properties);
    } catch (KernelException | IllegalArgumentException e) {
      throw new InvalidOptionException("table properties: " + e.getMessage());
    }
  }

  /** The schema with the physical names that files are written with. */
  StructType schema() {
    return metadata.getSchema();
  }

  /**
   * A replaced table keeps its id, its constraints, and the settings that its protocol may need.
   */
  private Metadata fresh(TableDefinition definition) {
    Map<String, String> properties = new HashMap<>(DEFAULTS);
    if (base != null) {
      properties.putAll(base.properties());
      properties.keySet().removeIf(key -> !key.startsWith("delta."));
    }
    properties.putAll(definition.properties());
    StructType schema = DeltaTypes.toDelta(definition.schema().getFields(), null);
    if (base != null) {
      schema = NotNull.kept(schema, base.snapshot().getSchema());
    }
    if (needsMapping(schema)) {
      properties.putAll(MAPPING_BY_NAME);
    }
    return new Metadata(
        base == null ? UUID.randomUUID().toString() : base.snapshot().getMetadata().getId(),
        Optional.empty(),
        Optional.empty(),
        new Format(),
        schema.toJson(),
        schema,
        VectorUtils.buildArrayValue(definition.partitionColumns(), StringType.STRING),
        Optional.of(System.currentTimeMillis()),
        VectorUtils.stringStringMapValue(properties));
  }

  private static Metadata grown(DeltaTable table, TableDefinition definition) {
    Metadata old = table.snapshot().getMetadata();
    if (!table.properties().entrySet().containsAll(definition.properties().entrySet())) {
      old = old.withMergedConfiguration(definition.properties());
    }
    List<Field> all = definition.appendedTo(table).getFields();
    StructType added = DeltaTypes.toDelta(all.subList(old.getSchema().length(), all.size()), null);
    if (added.length() == 0) {
      return old;
    }
    if (needsMapping(added) && !isMapped(old)) {
      // The files that exist know the columns by their logical names, which become the physical.
      Metadata mapped = old.withMergedConfiguration(MAPPING_BY_NAME);
      old = ColumnMapping.updateColumnMappingMetadataIfNeeded(mapped, false).orElse(mapped);
    }
    List<StructField> fields = new ArrayList<>(old.getSchema().fields());
    fields.addAll(added.fields());
    return old.withNewSchema(new StructType(fields));
  }

  private static boolean isMapped(Metadata metadata) {
    return ColumnMapping.isColumnMappingModeEnabled(
        ColumnMapping.getColumnMappingMode(metadata.getConfiguration()));
  }

  private static boolean needsMapping(StructType schema) {
    return new SchemaIterable(schema)
        .stream().anyMatch(element -> NEEDS_MAPPING.matcher(element.getField().getName()).find());
  }

  private static Metadata withColumnIds(Metadata metadata) {
    return ColumnMapping.updateColumnMappingMetadataIfNeeded(metadata, true).orElse(metadata);
  }

  private Protocol protocol(List<TableFeature> features) {
    Protocol old = base == null ? new Protocol(1, 2) : base.snapshot().getProtocol();
    return TableFeatures.autoUpgradeProtocolBasedOnMetadata(metadata, features, old)
        .map(upgrade -> upgrade._1)
        .orElse(old);
  }

  /**
   * Commits as the version right after the base, or not at all.
   *
   * @param records by domain, with null for one to remove
   * @return the new version
   */
  long run(List<Row> addedFiles, Set<DataFile.Id> withdrawn, Map<String, @Nullable String> records)
      throws IOException {
    TransactionImpl transaction =
        transaction(
            protocol(
                records.isEmpty() ? List.of() : List.of(TableFeatures.DOMAIN_METADATA_W_FEATURE)),
            replaces || !withdrawn.isEmpty());
    records.forEach(
        (domain, text) -> {
          if (text == null) {
            transaction.removeDomainMetadata(domain);
          } else {
            transaction.addDomainMetadata(domain, text);
          }
        });
    List<Row> fileActions = new ArrayList<>(addedFiles);
    if (base != null && !withdrawn.isEmpty()) {
      base.forEachFile(
          file -> {
            if (withdrawn.contains(new DataFile(file).id())) {
              Row removal = file.toRemoveFileRow(/* dataChange= */ true, Optional.empty());
              fileActions.add(SingleAction.createRemoveFileSingleAction(removal));
            }
          });
    }
    TransactionCommitResult result;
    try {
      var actions = Utils.toCloseableIterator(fileActions.iterator());
      result = transaction.commit(log, CloseableIterable.inMemoryIterable(actions));
    } catch (KernelException e) {
      if (e.getCause() instanceof CommitFailedException failure && failure.isConflict()) {
        throw new CommitConflictException(log.path(), e);
      }
      throw e;
    }
    checkpointIfDue(result);
    return result.getVersion();
  }

  private TransactionImpl transaction(Protocol protocol, boolean removesFiles) {
    Optional<Metadata> newMetadata =
        removesFiles && TableConfig.CHANGE_DATA_FEED_ENABLED.fromMetadata(metadata)
            ? Optional.of(withFeedHidden(metadata))
            : Optional.of(metadata)
                .filter(m -> base == null || !m.equals(base.snapshot().getMetadata()));
    var snapshot = Optional.ofNullable(base).map(DeltaTable::snapshot);
    Operation operation =
        base == null
            ? Operation.CREATE_TABLE
            : replaces ? Operation.REPLACE_TABLE : Operation.WRITE;
    return new TransactionImpl(
        operation != Operation.WRITE,
        new Path(LogFiles.ROOT),
        snapshot,
        "Sluice",
        operation,
        Optional.of(protocol).filter(p -> base == null || !p.equals(base.snapshot().getProtocol())),
        newMetadata,
        DefaultFileSystemManagedTableOnlyCommitter.INSTANCE,
        /* transaction id */ Optional.empty(),
        /* clustering columns */ Optional.empty(),
        /* retries */ Optional.of(0),
        /* log compaction interval */ 0,
        System::currentTimeMillis);
  }

  /**
   * With a change data feed, Kernel refuses to add and remove files in one commit, lest rows move
   * between them. Here whole files go and come, which the feed's readers take for deletes and
   * inserts. So Kernel is not shown the property, while the log keeps it.
   */
  private static Metadata withFeedHidden(Metadata metadata) {
    Map<String, String> shown = new HashMap<>(metadata.getConfiguration());
    shown.remove(TableConfig.CHANGE_DATA_FEED_ENABLED.getKey());
    return new Metadata(
        metadata.getId(),
        metadata.getName(),
        metadata.getDescription(),
        metadata.getFormat(),
        metadata.getSchemaString(),
        metadata.getSchema(),
        metadata.getPartitionColumns(),
        metadata.getCreatedTime(),
        metadata.getConfigurationMapValue()) {
      @Override
      public Map<String, String> getConfiguration() {
        return shown;
      }
    };
  }

  /** Kernel deletes expired commits only with a checkpoint of what it has loaded as the latest. */
  private void checkpointIfDue(TransactionCommitResult result) {
    for (PostCommitHook hook : result.getPostCommitHooks()) {
      try {
        if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
          log.snapshot(null).writeCheckpoint(log);
        }
      } catch (IOException | RuntimeException _) {
        // The commit stands. A checkpoint only saves time, and the next one covers these versions.
      }
    }
  }
}
