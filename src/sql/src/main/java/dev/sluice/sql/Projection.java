package dev.sluice.sql;

import dev.sluice.InvalidStepException;
import dev.sluice.Step;
import dev.sluice.internal.Fields;
import dev.sluice.internal.Spelling;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.types.Session;
import java.io.Serial;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A select list of Spark SQL expressions. It is immutable, and checked when it is bound. */
public final class Projection implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final String[] expressions;
  private final ZoneId zone;
  private final @Nullable Instant now;

  Projection(List<String> expressions, ZoneId zone) {
    this(expressions, zone, null);
  }

  private Projection(List<String> expressions, ZoneId zone, @Nullable Instant now) {
    this.expressions = expressions.toArray(String[]::new);
    this.zone = zone;
    this.now = now;
  }

  /** The same list with the clock set, so that it reads the same wherever the list is bound. */
  public Projection at(Instant time) {
    return new Projection(List.of(expressions), zone, time);
  }

  /**
   * A step on this projection's <em>source</em>, whose condition sees the aliases of the select
   * list first, and then the source's columns.
   */
  public Step where(String condition) {
    return Step.of(condition, new SqlPlanner(condition, List.of(expressions), zone, now));
  }

  /** Checks and plans the list for a schema that has no dictionary-encoded column. */
  public BoundProjection bind(Schema schema) {
    return bind(schema, null);
  }

  /**
   * Checks and plans the list for a schema.
   *
   * @throws InvalidStepException if an expression is not valid; its reason names the expression
   */
  public BoundProjection bind(Schema schema, @Nullable DictionaryProvider dictionaries) {
    Session session = now == null ? Session.start(zone) : Session.at(zone, now);
    List<Binder.Output> outputs = select(new Binder(schema, dictionaries, session));
    return new BoundProjection(Fields.decoded(schema, dictionaries), outputs);
  }

  List<Binder.Output> select(Binder binder) {
    List<Binder.Output> outputs = new ArrayList<>();
    for (String expression : expressions) {
      try {
        outputs.addAll(binder.select(expression));
      } catch (InvalidStepException e) {
        String position = e.position() < 0 ? "" : ", position " + (e.position() + 1);
        throw new InvalidStepException(
            "expression " + Spelling.quote(expression) + position + ": " + e.reason());
      }
    }
    return outputs;
  }
}
