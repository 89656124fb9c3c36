package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.DataException;
import dev.sluice.Filter;
import dev.sluice.InvalidStepException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.ZoneId;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectionTest extends TableFixture {
  @BeforeEach
  void fill() {
    ints("id", 1, 2, 0);
    texts("name", "ann", null, "12");
    ints("age", 30, 0, 17);
  }

  private static Projection select(String... expressions) {
    return SparkSql.projection(List.of(expressions), UTC);
  }

  private static List<String> describe(Schema schema) {
    return schema.getFields().stream()
        .map(field -> field.getName() + " " + SparkSql.typeName(field))
        .toList();
  }

  @Test
  void namesFollowAliasesColumnsAndStars() {
    Projection projection =
        select(
            "* EXCEPT (name)",
            "upper(name) AS `Loud Name`",
            "CAST(AGE AS BIGINT)",
            "id + 1",
            "struct(id, name) s",
            "s.name",
            "s.*");
    assertThat(describe(projection.bind(table().getSchema()).schema()))
        .containsExactly(
            "id INT",
            "age INT",
            "Loud Name STRING",
            "AGE BIGINT",
            "id + 1 INT",
            "s STRUCT<id: INT, name: STRING>",
            "name STRING",
            "id INT",
            "name STRING");
  }

  @Test
  void aStarMayStandAmongArguments() {
    assertThat(evaluate("concat_ws('|', *)")).containsExactly("1|ann|30", "2|0", "0|12|17");
    assertThat(evaluate("struct(*).age")).containsExactly("30", "0", "17");
  }

  @Test
  void aBatchMayHoldJustTheColumnsThatAreRead() {
    BoundProjection bound =
        select("age * 2 AS age", "age + id AS total", "total + 1").bind(table().getSchema());
    assertThat(bound.columns()).containsExactly(0, 2);
    try (VectorSchemaRoot result =
        bound.evaluate(VectorSchemaRoot.of(columns.get(0), columns.get(2)), null, allocator)) {
      assertThat(result.getSchema()).isEqualTo(bound.schema());
      assertThat(cells(result.getVector(2))).containsExactly("32", "3", "18");
    }
  }

  @Test
  void anEmptyBatchGivesAnEmptyResult() {
    columns.forEach(column -> column.setValueCount(0));
    assertThat(evaluate("map(name, array(struct(id)))")).isEmpty();
  }

  @Test
  void whereSeesAliasesFirstAndThenTheSource() {
    Projection projection = select("age * 2 AS age", "upper(name) AS loud");
    assertThat(
            Filter.of(projection.where("age = 34 OR loud = 'ANN' AND id = 1"))
                .select(table())
                .toIndices())
        .containsExactly(0, 2);
  }

  @Test
  void theFirstFailingRowIsReportedWhicheverColumnItIsIn() {
    BoundProjection bound = select("name", "1 / id AS a", "1 / age AS b").bind(table().getSchema());
    assertThatThrownBy(() -> bound.evaluate(table(), null, allocator))
        .isInstanceOf(DataException.class)
        .hasMessageStartingWith("row 2: column 'b': division by zero");
  }

  @Test
  void anInvalidExpressionIsNamed() {
    assertThatThrownBy(() -> select("id", "upper(nmae) AS n").bind(table().getSchema()))
        .isInstanceOf(InvalidStepException.class)
        .hasMessageStartingWith("expression 'upper(nmae) AS n', position 7: ");
  }

  @Test
  void aStepTravelsWithItsZone() throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(
          Filter.of(
              SparkSql.step("hour(timestamp_seconds(id * 3600)) = 11", ZoneId.of("Asia/Tokyo"))));
    }
    Filter copy =
        (Filter) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assertThat(copy.select(table()).toIndices()).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id BIGINT NOT NULL, `unit price` DECIMAL(10, 2) COMMENT 'net', tags MAP<STRING, ARRAY<INT>>",
        "id: long not null,\r\n `unit price`: decimal(10,2),\r\n tags: map<string,array<int>> -- last",
        " struct<id:bigint not null,`unit price`:dec(10,2),tags:map<varchar(9),array<integer>>>\n"
      })
  void ddlIsReadInEachOfItsForms(String ddl) {
    Schema schema = SparkSql.schema(ddl);
    assertThat(describe(schema))
        .containsExactly("id BIGINT", "unit price DECIMAL(10,2)", "tags MAP<STRING, ARRAY<INT>>");
    assertThat(schema.getFields()).extracting(Field::isNullable).containsExactly(false, true, true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "a INT,", "a INTT", "a-b INT", "a INT; b INT", "a ARRAY"})
  void badDdlIsRefused(String ddl) {
    assertThatThrownBy(() -> SparkSql.schema(ddl)).isInstanceOf(InvalidStepException.class);
  }

  @Test
  void tryCastGivesNullWhereTheCastFails() {
    Field target = SparkSql.schema("n SMALLINT").getFields().getFirst();
    try (FieldVector cast = SparkSql.tryCast(columns.get(1), target, UTC, allocator)) {
      assertThat(cast.getField()).isEqualTo(target);
      assertThat(cells(cast)).containsExactly(null, null, "12");
    }
  }
}
