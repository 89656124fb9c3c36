package dev.sluice.sparkpeer;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * A source of Arrow batches in this JVM's memory, as a connector built on Arrow would give them.
 */
public final class ArrowSource implements TableProvider {
  private static final Map<String, Held> TABLES = new ConcurrentHashMap<>();

  /** Spark calls this. */
  public ArrowSource() {}

  /** A Dataset of partitions of batches, which stay the caller's to close. */
  public static Dataset<Row> read(SparkSession spark, List<List<VectorSchemaRoot>> partitions) {
    String name = UUID.randomUUID().toString();
    StructType schema = ArrowUtils.fromArrowSchema(partitions.getFirst().getFirst().getSchema());
    TABLES.put(name, new Held(name, schema, partitions));
    return spark.read().format(ArrowSource.class.getName()).option("name", name).load();
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return held(options.get("name")).readSchema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return held(options.get("name"));
  }

  private static Held held(@Nullable String name) {
    return Objects.requireNonNull(TABLES.get(name));
  }

  private record Held(String name, StructType readSchema, List<List<VectorSchemaRoot>> partitions)
      implements SupportsRead, Scan, Batch {
    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return () -> this;
    }

    @Override
    public Column[] columns() {
      return CatalogV2Util.structTypeToV2Columns(readSchema, false);
    }

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      return IntStream.range(0, partitions.size())
          .mapToObj(index -> new Part(name, index))
          .toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return new Readers();
    }

    @Override
    public String toString() {
      return "Arrow batches";
    }
  }

  private record Part(String table, int index) implements InputPartition {}

  private record Readers() implements PartitionReaderFactory {
    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return true;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      throw new UnsupportedOperationException("this source has only batches");
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      Part part = (Part) partition;
      Iterator<VectorSchemaRoot> batches =
          held(part.table()).partitions().get(part.index()).iterator();
      return new PartitionReader<>() {
        @Override
        public boolean next() {
          return batches.hasNext();
        }

        @Override
        public ColumnarBatch get() {
          VectorSchemaRoot batch = batches.next();
          return new ColumnarBatch(
              batch.getFieldVectors().stream().map(Lent::new).toArray(ColumnVector[]::new),
              batch.getRowCount());
        }

        @Override
        public void close() {}
      };
    }
  }

  private static final class Lent extends ArrowColumnVector {
    Lent(ValueVector vector) {
      super(vector);
    }

    @Override
    public void close() {}
  }
}
