package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Filter;
import dev.sluice.Selection;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Lists that span many words and blocks, which the oracle's do not, against Java's own lists. */
class LongListsTest extends TableFixture {
  private static final int ROWS = 3001;

  private final List<List<Integer>> lists = new ArrayList<>();

  @BeforeEach
  void addTheSameListsAsNumbersAndAsTexts() {
    Random random = new Random(5);
    for (int row = 0; row < ROWS; row++) {
      boolean nulls = row > 1500;
      lists.add(
          random.nextInt(10) == 0
              ? null
              : Stream.generate(() -> nulls && random.nextInt(30) == 0 ? null : random.nextInt(150))
                  .limit(random.nextInt(random.nextInt(4) == 0 ? 200 : 6))
                  .toList());
    }
    addLists("ns", false);
    addLists("ts", true);
  }

  private void addLists(String name, boolean texts) {
    UnionListWriter writer = add(ListVector.empty(name, allocator)).getWriter();
    for (int row = 0; row < ROWS; row++) {
      if (lists.get(row) != null) {
        writer.setPosition(row);
        writer.startList();
        for (Integer item : lists.get(row)) {
          if (item == null) {
            writer.writeNull();
          } else if (texts) {
            writer.writeVarChar(text(item));
          } else {
            writer.writeInt(item);
          }
        }
        writer.endList();
      }
    }
    columns.getLast().setValueCount(ROWS);
  }

  /** They order as the numbers do, and many share their first eight bytes. */
  private static String text(Integer number) {
    return number == null ? null : "%03d".formatted(number / 50) + "-".repeat(number % 50);
  }

  /** Checks the values, and then those of many and of few live rows. */
  private void check(String sql, Function<List<Integer>, Object> meaning) {
    List<String> expected =
        lists.stream()
            .map(list -> Objects.toString(list == null ? null : meaning.apply(list), null))
            .toList();
    assertThat(evaluate(sql)).as(sql).isEqualTo(expected);
    String name = "expected" + columns.size();
    texts(name, expected.toArray(String[]::new));
    Filter filter = Filter.of(SparkSql.step("string(" + sql + ") <=> " + name));
    for (int step : new int[] {2, 7, 11, 50}) {
      int[] live = IntStream.range(0, ROWS).filter(row -> row % step == 1).toArray();
      Selection kept =
          filter
              .bind(table().getSchema())
              .select(table(), dictionaries, Selection.fromIndices(live, ROWS));
      assertThat(kept.toIndices()).as(sql).isEqualTo(live);
    }
  }

  private static Boolean holds(List<Integer> list, Integer... sought) {
    return !Collections.disjoint(list, Stream.of(sought).toList())
        ? Boolean.TRUE
        : list.contains(null) ? null : Boolean.FALSE;
  }

  private static Stream<Integer> present(List<Integer> list) {
    return list.stream().filter(Objects::nonNull);
  }

  private static String joined(Stream<Integer> items) {
    return items.map(item -> Objects.toString(text(item), "?")).collect(joining(","));
  }

  @Test
  void aSearchFindsTheFirstMatch() {
    check("array_contains(ns, 7)", list -> holds(list, 7));
    check("array_contains(ts, '" + text(7) + "')", list -> holds(list, 7));
    check("array_contains(ns, size(ns))", list -> holds(list, list.size()));
    check("array_position(ns, 7)", list -> list.indexOf(7) + 1);
    check("array_position(ts, '001')", list -> list.indexOf(50) + 1);
    check("arrays_overlap(ts, array('000', '" + text(70) + "'))", list -> holds(list, 0, 70));
    check("arrays_overlap(ns, array(size(ns)))", list -> holds(list, list.size()));
    check(
        "array_contains(slice(ns, 1, 70), 7)",
        list -> holds(list.subList(0, Math.min(70, list.size())), 7));
  }

  @Test
  void anIndexFindsItsElement() {
    check("get(ns, 3)", list -> list.size() > 3 ? list.get(3) : null);
    check("get(ts, 100)", list -> list.size() > 100 ? text(list.get(100)) : null);
    check("try_element_at(ts, -1)", list -> list.isEmpty() ? null : text(list.getLast()));
    check("get(reverse(ts), 0)", list -> list.isEmpty() ? null : text(list.getLast()));
    check(
        "get(ns, int(size(ns) div 2))", list -> list.isEmpty() ? null : list.get(list.size() / 2));
  }

  @Test
  void elementsAreOrderedAndToldApart() {
    check("array_max(ns)", list -> present(list).max(naturalOrder()).orElse(null));
    check("array_min(ns)", list -> present(list).min(naturalOrder()).orElse(null));
    check("array_max(ts)", list -> text(present(list).max(naturalOrder()).orElse(null)));
    check("array_join(array_distinct(ts), ',', '?')", list -> joined(list.stream().distinct()));
    check(
        "array_join(sort_array(ts, false), ',')",
        list -> joined(present(list).sorted().toList().reversed().stream()));
    check(
        "string(sort_array(ns))",
        list -> list.stream().sorted(nullsFirst(naturalOrder())).toList());
  }

  @Test
  void textsOfEveryLengthAreEncoded() {
    Function<List<Integer>, byte[]> bytes = list -> joined(present(list)).getBytes(UTF_8);
    check("base64(array_join(ts, ','))", bytes.andThen(Base64.getMimeEncoder()::encodeToString));
    check("hex(array_join(ts, ','))", bytes.andThen(HexFormat.of().withUpperCase()::formatHex));
  }
}
