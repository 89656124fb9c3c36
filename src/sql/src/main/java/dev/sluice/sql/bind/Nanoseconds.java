package dev.sluice.sql.bind;

import dev.sluice.internal.Fields;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Part;
import dev.sluice.internal.expression.Type;
import dev.sluice.sql.functions.Call;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Compares columns that count nanoseconds by all their digits, though Spark's types end at
 * microseconds.
 */
final class Nanoseconds {
  private static final Set<String> COMPARISONS =
      Set.of(
          "=",
          "==",
          "!=",
          "<>",
          "<",
          "<=",
          ">",
          ">=",
          "!<",
          "!>",
          "<=>",
          "IS DISTINCT",
          "BETWEEN",
          "IN",
          "equal_null");

  private Nanoseconds() {}

  /**
   * The call with its operands as counts of nanoseconds, if it compares such a column with its
   * like.
   */
  static Call inComparison(Call call, Schema schema, @Nullable DictionaryProvider dictionaries) {
    if (!COMPARISONS.contains(call.name())) {
      return call;
    }
    List<TimeUnit> units = new ArrayList<>();
    for (Expr operand : call.args()) {
      TimeUnit unit =
          operand instanceof Expr.Input input
                  && input.type().equals(call.args().getFirst().type())
                  && input.path().stream().allMatch(Part.Member.class::isInstance)
                  && input.type().isAtomic()
                  && !input.type().isNumeric()
              ? unitOf(input, schema, dictionaries)
              : null;
      if (unit == null) {
        return call;
      }
      units.add(unit);
    }
    if (!units.contains(TimeUnit.NANOSECOND)) {
      return call;
    }
    Expr[] counts = new Expr[units.size()];
    Arrays.setAll(counts, k -> count(call, (Expr.Input) call.args().get(k), units.get(k)));
    return call.with(counts);
  }

  private static @Nullable TimeUnit unitOf(
      Expr.Input input, Schema schema, @Nullable DictionaryProvider dictionaries) {
    Field field = Fields.decoded(schema.getFields().get(input.column()), dictionaries);
    for (Part step : input.path()) {
      field = Fields.decoded(field.getChildren().get(((Part.Member) step).index()), dictionaries);
    }
    return switch (Fields.storage(field.getType())) {
      case ArrowType.Timestamp type -> type.getUnit();
      case ArrowType.Duration type -> type.getUnit();
      case ArrowType.Time type -> type.getUnit();
      default -> null;
    };
  }

  private static Expr count(Call call, Expr.Input input, TimeUnit unit) {
    Expr stored = new Expr.Input(Type.BIGINT, input.column(), input.path());
    long nanos =
        switch (unit) {
          case SECOND -> 1_000_000_000;
          case MILLISECOND -> 1_000_000;
          case MICROSECOND -> 1000;
          case NANOSECOND -> 1;
        };
    // A decimal, so that no time overflows.
    return nanos == 1 ? stored : call.invoke("*", stored, Constant.of(BigDecimal.valueOf(nanos)));
  }
}
