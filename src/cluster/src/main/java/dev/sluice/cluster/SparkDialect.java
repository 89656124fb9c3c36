package dev.sluice.cluster;

import dev.sluice.pipeline.run.Dialect;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.util.ArrowUtils;

/** Spark's own SQL, in ANSI mode. */
final class SparkDialect implements Dialect {
  private final SparkSession spark;
  private final Map<ZoneId, org.apache.spark.sql.classic.SparkSession> sessions = new HashMap<>();

  SparkDialect(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public void checkSyntax(String expression) {
    var _ = SelectList.parse(spark, expression);
  }

  @Override
  public SelectList select(List<String> expressions, Schema source, ZoneId zone) {
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return new SelectList(expressions, frame(context.emptyRDD(), source, zone));
  }

  /** Rows as the start of a query. */
  Dataset<Row> frame(JavaRDD<InternalRow> rows, Schema schema, ZoneId zone) {
    return sessions
        .computeIfAbsent(zone, this::session)
        .internalCreateDataFrame(
            rows.rdd(), ArrowUtils.fromArrowSchema(schema).asNullable(), false);
  }

  private org.apache.spark.sql.classic.SparkSession session(ZoneId zone) {
    var session = ((org.apache.spark.sql.classic.SparkSession) spark).cloneSession();
    session.conf().set("spark.sql.ansi.enabled", true);
    session.conf().set("spark.sql.caseSensitive", false);
    session.conf().set("spark.sql.session.timeZone", zone.getId());
    // Else a term that stands twice is computed ahead of the AND or OR that guards it.
    session.conf().set("spark.sql.subexpressionElimination.skipForShortcutExpr", true);
    return session;
  }
}
