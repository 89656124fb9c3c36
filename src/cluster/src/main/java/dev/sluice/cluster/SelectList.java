package dev.sluice.cluster;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.Spelling;
import dev.sluice.pipeline.Reach;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.run.Dialect;
import dev.sluice.spark.internal.plan.Corrections;
import dev.sluice.sql.SqlPlanner;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.MultiAlias;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.sql.types.GeometryType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.util.ArrowUtils;
import scala.jdk.javaapi.CollectionConverters;

/** A select list that Spark has analysed, and the names that it lets a condition see. */
final class SelectList implements Dialect.Select {
  private final SparkSession spark;
  private final Schema schema;

  /** Gives the list's columns, then those of the source unless the list aggregates them. */
  private final LogicalPlan plan;

  private final LogicalPlan scope;

  /** Throws an {@link InvalidStepException} that names the last expression, if any is not valid. */
  SelectList(List<String> expressions, Dataset<Row> source) {
    spark = source.sparkSession();
    Dataset<Row> selected;
    try {
      selected = select(source, expressions.stream());
      schema = analyse(() -> arrowSchema(selected.schema()));
    } catch (InvalidStepException e) {
      throw new InvalidStepException(
          "expression " + Spelling.quote(expressions.getLast()) + ": " + e.reason());
    }
    Stream<String> own = Stream.of(source.columns()).map(Stage::quoted);
    boolean aggregates = Plans.of(selected).exists(node -> node instanceof Aggregate);
    plan =
        Plans.of(aggregates ? selected : select(source, Stream.concat(expressions.stream(), own)));
    scope = Plans.project(visible(aliases(expressions)), plan);
  }

  private static Dataset<Row> select(Dataset<Row> source, Stream<String> expressions) {
    Column[] columns =
        expressions
            .map(sql -> ExpressionUtils.column(parse(source.sparkSession(), sql)))
            .toArray(Column[]::new);
    return analyse(() -> source.select(columns));
  }

  private static Schema arrowSchema(StructType columns) {
    for (StructField column : columns.fields()) {
      // Arrow would hold these as structs, and the table would get those.
      if (column
          .dataType()
          .existsRecursively(
              type ->
                  type instanceof VariantType
                      || type instanceof GeometryType
                      || type instanceof GeographyType)) {
        throw new InvalidStepException(
            "Sluice writes no " + column.dataType().sql() + " column; cast it to another type");
      }
    }
    return ArrowUtils.toArrowSchema(columns, "UTC", /* largeVarTypes= */ false);
  }

  private Set<String> aliases(List<String> expressions) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String sql : expressions) {
      switch (parse(spark, sql)) {
        case Alias alias -> names.add(alias.name());
        case MultiAlias several -> names.addAll(CollectionConverters.asJava(several.names()));
        default -> {}
      }
    }
    return names;
  }

  /** The aliases hide the source's columns, and those hide the names that Spark has made up. */
  private List<Attribute> visible(Set<String> aliases) {
    List<Attribute> all = Plans.output(plan);
    List<Attribute> outputs = outputs();
    Map<String, Attribute> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    outputs.stream()
        .filter(own -> aliases.contains(own.name()))
        .forEach(own -> byName.put(own.name(), own));
    all.subList(outputs.size(), all.size()).forEach(own -> byName.putIfAbsent(own.name(), own));
    outputs.forEach(own -> byName.putIfAbsent(own.name(), own));
    return List.copyOf(byName.values());
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Reach reach() {
    if (Plans.hasSubquery(plan)) {
      return Reach.OUTSIDE;
    }
    boolean combinesRows = plan.exists(node -> node instanceof Window || node instanceof Aggregate);
    return combinesRows ? Reach.INPUT : Reach.ROW;
  }

  @Override
  public Reach check(String condition) {
    new SqlPlanner(condition, List.of(), ZoneOffset.UTC, null)
        .checkQuotes(scope().stream().map(Attribute::name).toList());
    return SubqueryExpression.hasSubquery(condition(condition)) ? Reach.OUTSIDE : Reach.ROW;
  }

  LogicalPlan plan() {
    return plan;
  }

  /** The list's own columns, among those of the {@link #plan}. */
  List<Attribute> outputs() {
    return Plans.output(plan).subList(0, schema.getFields().size());
  }

  /** The columns of the {@link #plan} that a condition sees. */
  List<Attribute> scope() {
    return Plans.output(scope);
  }

  /** A condition on the columns of the {@link #plan}. */
  Expression condition(String sql) {
    return condition(sql, scope);
  }

  /** A condition on other columns, which have the names of the {@link #scope}. */
  Expression condition(String sql, LogicalPlan columns) {
    Expression parsed = parse(spark, sql);
    // Spark would take the last word of "a > 1 b" for a name, and drop it.
    if (parsed instanceof Alias alias) {
      throw new InvalidStepException("syntax error at " + Spelling.quote(alias.name()));
    }
    if (Plans.of(analyse(() -> Plans.frame(spark, new Filter(parsed, columns))))
        instanceof Filter filter) {
      return Corrections.afterAnalysis(filter.condition());
    }
    throw new InvalidStepException(
        "a condition cannot aggregate; give the value a name in select_exp");
  }

  static Expression parse(SparkSession spark, String sql) {
    return Corrections.beforeAnalysis(
        analyse(() -> spark.sessionState().sqlParser().parseExpression(sql)));
  }

  private static <T> T analyse(Callable<T> step) {
    try {
      return step.call();
    } catch (Exception e) {
      if (e instanceof RuntimeException unchecked && !(e instanceof SparkThrowable)) {
        throw unchecked;
      }
      throw new InvalidStepException(SparkErrors.reason(e));
    }
  }
}
