package dev.sluice.sparkbench;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;

import dev.sluice.Waterfall;
import dev.sluice.spark.SparkFilter;
import dev.sluice.spark.SparkFiltered;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;

/** A way to write a case's rows and to count those that pass no step, one step, two and so on. */
enum Way {
  SLUICE {
    @Override
    List<Long> run(Dataset<Row> input, Case job) {
      SparkFiltered result = SparkFilter.apply(input, job.filter());
      write(result.rows(), job);
      Waterfall counts = result.waterfall();
      return Stream.concat(
              Stream.of(counts.initialCount()),
              counts.filters().stream().map(Waterfall.StepCount::afterCount))
          .toList();
    }
  },

  /** Spark's own way to count in passing. */
  OBSERVE {
    @Override
    List<Long> run(Dataset<Row> input, Case job) throws InterruptedException {
      Observation observation = new Observation();
      Column[] counts = counts(job);
      write(
          withPassed(input, job)
              .observe(observation, counts[0], Arrays.copyOfRange(counts, 1, counts.length))
              .where(col("passed").equalTo(job.steps().size()))
              .drop("passed"),
          job);
      Map<String, Object> seen = observation.getAsJava();
      return IntStream.range(0, counts.length)
          .mapToObj(i -> (Long) Objects.requireNonNull(seen.get("c" + i)))
          .toList();
    }
  },

  /** Each pass is all generated code, and the second pushes its filter into the scan. */
  TWO_PASSES {
    @Override
    List<Long> run(Dataset<Row> input, Case job) {
      Row counts = withPassed(input, job).select(counts(job)).head();
      write(input.where(String.join(" AND ", job.steps())), job);
      return IntStream.range(0, counts.size()).mapToObj(counts::getLong).toList();
    }
  },

  /** One pass of generated code, whose counts a retried stage would spoil. */
  ACCUMULATORS {
    @Override
    List<Long> run(Dataset<Row> input, Case job) {
      int steps = job.steps().size();
      LongAccumulator[] ended = new LongAccumulator[steps + 1];
      Arrays.setAll(ended, _ -> input.sparkSession().sparkContext().longAccumulator());
      UDF1<Integer, Boolean> keeps =
          passed -> {
            ended[passed].add(1L);
            return passed == steps;
          };
      write(
          input.where(udf(keeps, DataTypes.BooleanType).asNondeterministic().apply(passed(job))),
          job);
      long[] sums = Stream.of(ended).mapToLong(LongAccumulator::sum).toArray();
      return IntStream.rangeClosed(0, steps)
          .mapToObj(i -> LongStream.of(sums).skip(i).sum())
          .toList();
    }
  };

  abstract List<Long> run(Dataset<Row> input, Case job) throws InterruptedException;

  private static void write(Dataset<Row> rows, Case job) {
    rows.selectExpr(job.output().toArray(String[]::new))
        .write()
        .format("noop")
        .mode("append")
        .save();
  }

  /** How many steps a row passes. Each is evaluated once, and only if the row reaches it. */
  private static Column passed(Case job) {
    String passed = String.valueOf(job.steps().size());
    for (int i = job.steps().size() - 1; i >= 0; i--) {
      passed = "if(" + job.steps().get(i) + ", " + passed + ", " + i + ")";
    }
    return expr(passed);
  }

  private static Dataset<Row> withPassed(Dataset<Row> input, Case job) {
    return input.withColumn("passed", passed(job));
  }

  private static Column[] counts(Case job) {
    return IntStream.rangeClosed(0, job.steps().size())
        .mapToObj(i -> count_if(col("passed").geq(i)).as("c" + i))
        .toArray(Column[]::new);
  }
}
