package dev.sluice.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.sluice.Filter;
import dev.sluice.bench.data.Table;
import dev.sluice.bench.suite.Term;
import dev.sluice.sql.SparkSql;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/** Steps as tests of one row, written with Arrow's getters. */
final class RowTests {
  private RowTests() {}

  static IntPredicate of(Term term, Table table, Function<String, Table> keyTables) {
    return switch (term.plain()) {
      case Term.Where where -> where(where, table.rows().getVector(where.column()), table);
      case Term.Keys keys -> keys(keys, table, keyTables.apply(keys.table()));
      // Only the floor asks for this, and the peers check its count.
      case Term.Sql sql -> Filter.of(SparkSql.step(sql.text())).select(table.rows())::contains;
      default -> throw new IllegalArgumentException("No row test for " + term.text());
    };
  }

  private static IntPredicate where(Term.Where where, FieldVector vector, Table table) {
    IntPredicate test;
    DictionaryEncoding encoding = vector.getField().getDictionary();
    if (encoding != null) {
      FieldVector values = table.dictionaries().lookup(encoding.getId()).getVector();
      IntPredicate onValue = where(where, values, table);
      test = row -> onValue.test((int) ((BaseIntVector) vector).getValueAsLong(row));
    } else if (vector instanceof RunEndEncodedVector runs) {
      IntPredicate onValue = where(where, runs.getValuesVector(), table);
      return row -> onValue.test(runs.getPhysicalIndex(row));
    } else {
      test = onValues(where, vector);
    }
    return row -> !vector.isNull(row) && test.test(row);
  }

  private static IntPredicate onValues(Term.Where where, FieldVector vector) {
    if (where.operator().equals("contains")) {
      return row -> text(vector, row).contains(where.value());
    }
    if (where.operator().equals("in") || where.operator().equals("not in")) {
      IntPredicate listed = listed(vector, where.values());
      return where.operator().equals("in") ? listed : listed.negate();
    }
    IntUnaryOperator order = compare(vector, where.value());
    return switch (where.operator()) {
      case "=" -> row -> order.applyAsInt(row) == 0;
      case "!=" -> row -> order.applyAsInt(row) != 0;
      case "<" -> row -> order.applyAsInt(row) < 0;
      case "<=" -> row -> order.applyAsInt(row) <= 0;
      case ">" -> row -> order.applyAsInt(row) > 0;
      default -> row -> order.applyAsInt(row) >= 0;
    };
  }

  private static IntPredicate listed(FieldVector vector, List<String> values) {
    if (vector instanceof VariableWidthFieldVector) {
      Set<String> words = new HashSet<>(values);
      return row -> words.contains(text(vector, row));
    }
    if (vector instanceof BaseIntVector integers) {
      Set<Long> numbers = values.stream().map(Long::valueOf).collect(toSet());
      return row -> numbers.contains(integers.getValueAsLong(row));
    }
    List<IntUnaryOperator> orders = values.stream().map(value -> compare(vector, value)).toList();
    return row -> orders.stream().anyMatch(order -> order.applyAsInt(row) == 0);
  }

  private static IntUnaryOperator compare(FieldVector vector, String literal) {
    return switch (vector) {
      case BaseIntVector v -> {
        long value = Long.parseLong(literal);
        yield row -> Long.compare(v.getValueAsLong(row), value);
      }
      case FloatingPointVector v -> {
        double value =
            v instanceof Float4Vector ? Float.parseFloat(literal) : Double.parseDouble(literal);
        yield row -> Double.compare(v.getValueAsDouble(row), value);
      }
      case VariableWidthFieldVector v -> {
        byte[] value = literal.getBytes(UTF_8);
        yield row -> Arrays.compareUnsigned(v.get(row), value);
      }
      case DecimalVector v -> {
        var value = new BigDecimal(literal);
        yield row -> v.getObject(row).compareTo(value);
      }
      case DateDayVector v -> {
        long value = LocalDate.parse(literal).toEpochDay();
        yield row -> Long.compare(v.get(row), value);
      }
      case TimeStampVector v
          when ((ArrowType.Timestamp) v.getField().getType()).getTimezone() == null -> {
        var value = LocalDateTime.parse(literal.replace(' ', 'T'));
        yield row -> ((LocalDateTime) v.getObject(row)).compareTo(value);
      }
      case BitVector v -> {
        int value = Boolean.parseBoolean(literal) ? 1 : 0;
        yield row -> v.get(row) - value;
      }
      default -> throw new IllegalArgumentException("No row test for " + vector.getField());
    };
  }

  private static IntPredicate keys(Term.Keys keys, Table table, Table reference) {
    int count = reference.rows().getRowCount();
    IntFunction<Object> referenceKey = key(keys.columns(), reference);
    Set<Object> set = HashSet.newHashSet(count);
    for (int row = 0; row < count; row++) {
      set.add(referenceKey.apply(row));
    }
    IntFunction<Object> key = key(keys.columns(), table);
    return row -> set.contains(key.apply(row)) != keys.exclude();
  }

  private static IntFunction<Object> key(List<String> columns, Table table) {
    FieldVector first = table.rows().getVector(columns.getFirst());
    if (columns.size() == 1) {
      return first::getObject;
    }
    IntFunction<Object> rest = key(columns.subList(1, columns.size()), table);
    return row -> Arrays.asList(first.getObject(row), rest.apply(row));
  }

  private static String text(FieldVector vector, int row) {
    return vector instanceof VariableWidthFieldVector text
        ? new String(text.get(row), UTF_8)
        : String.valueOf(vector.getObject(row));
  }
}
