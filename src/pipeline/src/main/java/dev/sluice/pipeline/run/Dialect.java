package dev.sluice.pipeline.run;

import dev.sluice.pipeline.Reach;
import java.time.ZoneId;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * An implementation of Spark SQL, as far as checking rules takes it. Each method throws {@link
 * dev.sluice.InvalidStepException} for what is not valid.
 */
public interface Dialect {
  /** Parses an expression, for when there is no schema yet to check it against. */
  void checkSyntax(String expression);

  /** Checks a select list against the columns of its input. */
  Select select(List<String> expressions, Schema source, ZoneId zone);

  /** A valid select list. */
  interface Select {
    /** The columns that it gives. */
    Schema schema();

    /** How far it looks. */
    Reach reach();

    /** Checks a condition that sees the list's aliases first, and tells how far it looks. */
    Reach check(String condition);
  }
}
