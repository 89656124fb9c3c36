package dev.sluice;

import dev.sluice.internal.Spelling;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A step that cannot run on a schema: bad syntax, an unknown column, a value of the wrong type. */
public final class InvalidStepException extends SluiceException {
  @Serial private static final long serialVersionUID = 1;

  private final String reason;
  private final int position;
  private final int step;
  private final String expression;
  private final boolean skippable;

  /** Creates an error about a step as a whole. */
  public InvalidStepException(String reason) {
    this(reason, -1);
  }

  /** Creates an error at a position, counted from 0, in the step's text. */
  public InvalidStepException(String reason, int position) {
    this(reason, position, -1, "", true, null);
  }

  /**
   * Creates an error about a column that is unknown, ambiguous or cannot be read. Not even a
   * {@linkplain Step#lenient() lenient} step is skipped for it.
   */
  public static InvalidStepException badColumn(String reason, int position) {
    return new InvalidStepException(reason, position, -1, "", false, null);
  }

  private InvalidStepException(
      String reason,
      int position,
      int step,
      String expression,
      boolean skippable,
      @Nullable Throwable cause) {
    super(place(step, expression, position) + reason, cause);
    this.reason = reason;
    this.position = position;
    this.step = step;
    this.expression = expression;
    this.skippable = skippable;
  }

  private static String place(int step, String expression, int position) {
    String at = position < 0 ? "" : "position " + (position + 1);
    if (step < 0) {
      return at.isEmpty() ? "" : at + ": ";
    }
    return Spelling.step(step, expression) + (at.isEmpty() ? "" : ", " + at) + ": ";
  }

  InvalidStepException inStep(int step, String expression) {
    return new InvalidStepException(reason, position, step, expression, skippable, this);
  }

  /** The same error, at a position in the step's text. */
  public InvalidStepException at(int position) {
    return new InvalidStepException(reason, position, step, expression, skippable, this);
  }

  boolean isSkippable() {
    return skippable;
  }

  /** What is wrong, without its place. */
  public String reason() {
    return reason;
  }

  /** The position of the fault in {@link #expression()}, counted from 0, or -1 if it has none. */
  public int position() {
    return position;
  }

  /** The index of the step in its filter, or -1 if it is in none. */
  public int step() {
    return step;
  }

  /** The text of the step, or the empty string if it is in no filter. */
  public String expression() {
    return expression;
  }
}
