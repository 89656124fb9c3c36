package dev.sluice.internal.text;

import java.io.Serializable;

/**
 * What some text is read as. Only quantities of one measure compare.
 *
 * @param currency the symbol or code of money, and otherwise empty
 */
public record Measure(Kind kind, String currency) implements Serializable {
  /** What the quantity counts. */
  public enum Kind {
    NUMBER("number"),
    MONEY("amount in "),
    PERCENTAGE("percentage"),
    BOOLEAN("boolean"),
    /** Whole days since 1970, so that a date stands for every time in it. */
    DATE("date"),
    /** Seconds since 1970. */
    TIMESTAMP("date and time"),
    /** Nanoseconds since midnight. */
    TIME("time of day");

    private final String noun;

    Kind(String noun) {
      this.noun = noun;
    }
  }

  Measure(Kind kind) {
    this(kind, "");
  }

  /** What one value is called in a message. */
  public String noun() {
    return kind.noun + currency;
  }

  /** Whether a text can be ambiguous for the order of its day and month, not its decimal mark. */
  public boolean isCalendar() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP;
  }
}
