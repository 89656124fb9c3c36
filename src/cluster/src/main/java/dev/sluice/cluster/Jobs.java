package dev.sluice.cluster;

import dev.sluice.formats.job.Progress;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/**
 * Runs Spark jobs. All that a task finds is in its result, and Spark keeps one result for each
 * partition, so nothing is counted or committed twice however often a task is tried.
 */
final class Jobs {
  private final SparkSession spark;

  /** What a task does with the elements of its partition. */
  interface Work<T, R> extends Serializable {
    R on(Iterator<T> elements, Workbench bench) throws IOException;
  }

  /**
   * What came of a job.
   *
   * @param values of the tasks that ended, in the order of their partitions
   * @param failure why Spark gave the others up
   */
  record Results<R>(List<R> values, @Nullable String failure) {}

  Jobs(SparkSession spark) {
    this.spark = spark;
  }

  /** A partition for each value. */
  <T> JavaRDD<T> spread(List<T> values) {
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    List<Parcel<T>> parcels = values.stream().map(Parcel::new).toList();
    return context.parallelize(parcels, Math.max(1, parcels.size())).map(Parcel::open);
  }

  /**
   * Waits for a job to end.
   *
   * @param title what Spark's own pages call it
   * @param data is asked for within the job, as planning a query may run its first stages
   * @param progress hears how many of the tasks have ended
   */
  <T, R> Results<R> run(String title, Supplier<RDD<T>> data, Work<T, R> work, Progress progress) {
    SortedMap<Integer, Parcel<R>> ended = new ConcurrentSkipListMap<>();
    String failure = null;
    try {
      spark.sparkContext().setJobDescription(title);
      RDD<T> rdd = data.get();
      int count = rdd.getNumPartitions();
      spark
          .sparkContext()
          .runJob(
              rdd,
              new OnExecutor<>(work),
              (Object partition, Parcel<R> result) -> {
                ended.put((Integer) partition, result);
                progress.update(ended.size(), count);
                return BoxedUnit.UNIT;
              },
              ClassTag.<Parcel<R>>apply(Parcel.class));
    } catch (Exception e) {
      // Scala throws checked exceptions that it does not declare.
      failure =
          spark.sparkContext().isStopped() ? SparkErrors.stopped(spark) : SparkErrors.ofJob(e);
    }
    return new Results<>(ended.values().stream().map(Parcel::open).toList(), failure);
  }

  private record OnExecutor<T, R>(Work<T, R> work)
      implements Function1<scala.collection.Iterator<T>, Parcel<R>>, Serializable {
    @Override
    public Parcel<R> apply(scala.collection.Iterator<T> elements) {
      try (var bench = new Workbench()) {
        return new Parcel<>(work.on(CollectionConverters.asJava(elements), bench));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
