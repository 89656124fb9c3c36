package dev.sluice.pipeline.run;

import dev.sluice.BoundFilter;
import dev.sluice.Column;
import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Literal;
import dev.sluice.Op;
import dev.sluice.Step;
import dev.sluice.pipeline.Stage;
import dev.sluice.sql.BoundProjection;
import dev.sluice.sql.Projection;
import dev.sluice.sql.SparkSql;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A stage's valid rules, planned for the schema of its input.
 *
 * @param tests one for each expectation
 * @param isEvaluated whether the tests only read their verdicts from columns
 */
record BoundRules(
    Schema source,
    BoundProjection select,
    BoundFilter where,
    List<BoundFilter> tests,
    boolean isEvaluated) {
  static BoundRules of(Stage stage, Schema source, ZoneId zone, Instant now) {
    Projection projection = SparkSql.projection(stage.select(source), zone).at(now);
    List<Step> where = stage.rules().where().stream().map(projection::where).toList();
    List<BoundFilter> tests =
        stage.rules().expectations().stream()
            .map(rule -> Filter.of(projection.where(rule.condition())).bind(source))
            .toList();
    return new BoundRules(
        source, projection.bind(source), Filter.of(where).bind(source), tests, false);
  }

  /** The rules for the batches that {@link JudgedRows} describes. Their columns' names differ. */
  static BoundRules evaluated(Stage stage, Schema source) {
    List<String> conditions = stage.rules().conditions();
    int width = source.getFields().size() - conditions.size();
    List<Step> steps = new ArrayList<>();
    for (String sql : conditions) {
      Column verdict = Column.at(width + steps.size());
      steps.add(Step.of(sql, Condition.compare(verdict, Op.EQ, Literal.of(true))));
    }
    int clauses = stage.rules().where().size();
    List<String> select =
        source.getFields().stream().limit(width).map(Field::getName).map(Stage::quoted).toList();
    return new BoundRules(
        source,
        SparkSql.projection(select, ZoneOffset.UTC).bind(source),
        Filter.of(steps.subList(0, clauses)).bind(source),
        steps.stream().skip(clauses).map(step -> Filter.of(step).bind(source)).toList(),
        true);
  }

  /** The input's columns that any rule reads. */
  Set<Integer> columns() {
    Set<Integer> columns = new TreeSet<>(select.columns());
    columns.addAll(where.columns());
    tests.forEach(test -> columns.addAll(test.columns()));
    return columns;
  }
}
