package dev.sluice.test;

import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.field;
import static dev.sluice.test.support.Types.renamed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.internal.Vectors;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Cells;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Layouts;
import dev.sluice.test.support.Table;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A valid union that Arrow Java cannot read is refused as such, and is left as it was. */
class UnionMembersTest extends ArrowTest {
  private static final int ROWS = 50;

  static Stream<Field> readable() {
    return Layouts.all().stream().filter(UnionMembersTest::isReadable);
  }

  static Stream<Field> unreadable() {
    return Layouts.all().stream().filter(member -> !isReadable(member));
  }

  private static boolean isReadable(Field member) {
    return member.getDictionary() != null
        || member.getType() instanceof ArrowType.Map
        || !member.getType().isComplex();
  }

  private Table sparse(Field member) {
    Field union = field("u", new ArrowType.Union(UnionMode.Sparse, new int[] {3}), member);
    return Table.random(List.of(union), ROWS, allocator, new Dice(1));
  }

  @ParameterizedTest
  @MethodSource("readable")
  void findsTheNullsOfASparseMember(Field member) {
    try (Table table = sparse(member)) {
      assertThat(kept(table, "u is null"))
          .containsExactly(
              IntStream.range(0, ROWS)
                  .filter(row -> Cells.isNull(table.cells(0).get(row)))
                  .toArray());
    }
  }

  @ParameterizedTest
  @MethodSource("unreadable")
  void refusesASparseMemberThatArrowCannotFind(Field member) {
    try (Table table = sparse(member)) {
      assertThatThrownBy(() -> kept(table, "u is null"))
          .isInstanceOf(DataException.class)
          .hasMessageContaining("cannot read member 'x' of sparse union 'u'");
      assertThat(table.vector(0).getChildrenFromFields()).hasSize(1);
    }
  }

  @Test
  void findsASparseMemberThatArrowNamed() {
    Field list = field("x", ArrowType.List.INSTANCE, field("item", INT32));
    findsTheNullsOfASparseMember(renamed(list, "LIST".toLowerCase(Locale.getDefault())));
    findsTheNullsOfASparseMember(field("struct", ArrowType.Struct.INSTANCE, list));
  }

  @Test
  void aTypeIdWithNoMemberIsMalformed() {
    for (int typeId = 4; typeId <= Byte.MAX_VALUE; typeId++) {
      try (Table table = sparse(field("x", INT8))) {
        ((UnionVector) table.vector(0)).getTypeBuffer().setByte(7, typeId);
        assertThatThrownBy(() -> kept(table, "u is null"), "type id %d", typeId)
            .isInstanceOf(DataException.class)
            .hasMessageContaining("malformed");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void refusesMembersThatShareAName(UnionMode mode) {
    Field union =
        field(
            "u", new ArrowType.Union(mode, new int[] {0, 1}), field("a", INT32), field("a", TEXT));
    for (Field column : List.of(union, field("x", ArrowType.List.INSTANCE, union))) {
      assertThatThrownBy(() -> Vectors.create(column, allocator))
          .isInstanceOf(DataException.class)
          .hasMessageContaining("union 'u', as two of its members have the same name");
    }
  }
}
