package dev.sluice.sql;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.optimizer.ConstantFolding;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.optimizer.RewriteWithExpression;
import org.apache.spark.sql.catalyst.optimizer.SpecialDatetimeValues;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * Real Spark, with a table of awkward values. It parses and analyses an expression as in any query,
 * and then evaluates it one row at a time, so that each row has its own value or failure.
 */
final class Spark {
  static final int ROWS = 100;
  static final String FAILS = "fails";

  /** An expression's type and its value in each row, or else why it was refused. */
  record Answer(DataType type, List<String> cells, String refusal) implements Serializable {}

  private final SparkSession session =
      SparkSession.builder()
          .master("local[1]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.sql.ansi.enabled", true)
          // Spark would otherwise compute the operand of a BETWEEN for rows that are already
          // settled.
          .config("spark.sql.alwaysInlineCommonExpr", true)
          .config("spark.sql.timeType.enabled", true)
          .getOrCreate();
  private final List<InternalRow> rows = new ArrayList<>();
  private final LocalRelation table;

  Spark() {
    setZone(ZoneId.of("UTC"));
    StructType schema = new StructType();
    List<List<Object>> columns = new ArrayList<>();
    Random random = new Random(1);
    for (String line : Corpus.lines("columns.txt")) {
      String[] parts = line.split(" +\\| ", 3);
      schema = schema.add(parts[0], parts[1]);
      List<Object> values = new ArrayList<>();
      for (String value : (parts[2] + " ; NULL").split(" ; ", -1)) {
        values.add(
            compile(
                    "CAST(" + value + " AS " + parts[1] + ")",
                    relation(new StructType(), List.of()))
                .eval(null));
      }
      List<Object> column = new ArrayList<>();
      IntStream.range(0, ROWS).forEach(row -> column.add(values.get(row % values.size())));
      Collections.shuffle(column, random);
      columns.add(column);
    }
    IntStream.range(0, ROWS)
        .forEach(
            row ->
                rows.add(
                    new GenericInternalRow(
                        columns.stream().map(column -> column.get(row)).toArray())));
    table = relation(schema, rows);
  }

  private static LocalRelation relation(StructType schema, List<InternalRow> rows) {
    List<Attribute> columns =
        List.copyOf(CollectionConverters.asJava(DataTypeUtils.toAttributes(schema)));
    return new LocalRelation(seq(columns), seq(rows), false, Option.empty());
  }

  private static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toList();
  }

  void setZone(ZoneId zone) {
    session.conf().set("spark.sql.session.timeZone", zone.getId());
  }

  void stop() {
    session.stop();
  }

  /** The table, as Spark itself writes it to Arrow, so many times over. */
  VectorSchemaRoot toArrow(BufferAllocator allocator, int times) {
    VectorSchemaRoot root =
        VectorSchemaRoot.create(ArrowUtils.toArrowSchema(table.schema(), "UTC", false), allocator);
    ArrowWriter writer = ArrowWriter.create(root);
    Collections.nCopies(times, rows).forEach(copy -> copy.forEach(writer::write));
    writer.finish();
    return root;
  }

  private LogicalPlan analyse(String sql, LocalRelation input) {
    List<NamedExpression> items = new ArrayList<>();
    try {
      Expression parsed = session.sessionState().sqlParser().parseExpression(sql);
      items.add(new UnresolvedAlias(parsed, Option.empty()));
    } catch (ParseException e) {
      throw new IllegalArgumentException(e);
    }
    return session
        .sessionState()
        .analyzer()
        .executeAndCheck(new Project(seq(items), input), new QueryPlanningTracker(Option.empty()));
  }

  /** Of the optimizer, this runs only the rules that evaluation needs, and constant folding. */
  private Expression compile(String sql, LocalRelation input) {
    LogicalPlan plan = RewriteWithExpression.apply(ReplaceExpressions.apply(analyse(sql, input)));
    plan = ConstantFolding.apply(SpecialDatetimeValues.apply(ComputeCurrentTime.apply(plan)));
    Expression item = (Expression) ((Project) plan).projectList().head();
    return BindReferences.bindReference(
        item,
        org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(input.output()),
        false);
  }

  /** Spark's letter case follows the JVM's locale, where Sluice's is that of English anywhere. */
  private static <T> T inEnglish(Supplier<T> question) {
    Locale own = Locale.getDefault();
    Locale.setDefault(Locale.US);
    try {
      return question.get();
    } finally {
      Locale.setDefault(own);
    }
  }

  Answer evaluate(String sql) {
    return inEnglish(() -> answer(sql));
  }

  private Answer answer(String sql) {
    Expression expression;
    try {
      expression = compile(sql, table);
    } catch (Exception e) {
      return new Answer(null, null, String.valueOf(e.getMessage()));
    }
    List<String> cells = new ArrayList<>();
    for (InternalRow row : rows) {
      try {
        cells.add(show(expression.eval(row), expression.dataType()));
      } catch (Exception e) {
        cells.add(FAILS);
        // A failure may leave an expression's scratch in a mess.
        expression = expression.freshCopyIfContainsStatefulExpression();
      }
    }
    return new Answer(expression.dataType(), cells, null);
  }

  /** Each expression's cells, from one whole query: optimized, compiled and run as a job. */
  List<List<String>> query(List<String> expressions) {
    Dataset<Row> result =
        session
            .internalCreateDataFrame(
                session.sparkContext().parallelize(seq(rows), 1, ClassTag.apply(InternalRow.class)),
                table.schema(),
                false)
            .selectExpr(expressions.toArray(String[]::new));
    InternalRow[] output = inEnglish(() -> result.queryExecution().executedPlan().executeCollect());
    return IntStream.range(0, expressions.size())
        .mapToObj(
            k ->
                Stream.of(output)
                    .map(row -> show(row, k, result.schema().fields()[k].dataType()))
                    .toList())
        .toList();
  }

  /** A vector's cells, as Spark itself reads them. */
  static List<String> cells(FieldVector vector, DataType type) {
    ArrayData column = new ColumnarArray(new ArrowColumnVector(vector), 0, vector.getValueCount());
    return IntStream.range(0, vector.getValueCount())
        .mapToObj(row -> show(column, row, type))
        .toList();
  }

  private static String show(SpecializedGetters values, int index, DataType type) {
    return values.isNullAt(index) ? "null" : show(values.get(index, type), type);
  }

  private static String show(Object value, DataType type) {
    return switch (value) {
      case null -> "null";
      case UTF8String text ->
          "'" + text + "'" + (text.isValid() ? "" : HexFormat.of().formatHex(text.getBytes()));
      case byte[] bytes -> "X" + HexFormat.of().formatHex(bytes);
      case Decimal number -> number.toJavaBigDecimal().stripTrailingZeros().toPlainString();
      case ArrayData array ->
          IntStream.range(0, array.numElements())
              .mapToObj(i -> show(array, i, ((ArrayType) type).elementType()))
              .collect(joining(", ", "[", "]"));
      case MapData map ->
          show(map.keyArray(), new ArrayType(((MapType) type).keyType(), true))
              + show(map.valueArray(), new ArrayType(((MapType) type).valueType(), true));
      case InternalRow struct ->
          IntStream.range(0, struct.numFields())
              .mapToObj(i -> show(struct, i, ((StructType) type).fields()[i].dataType()))
              .collect(joining(", ", "{", "}"));
      default -> value.toString();
    };
  }
}
