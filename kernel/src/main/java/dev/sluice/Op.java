package dev.sluice;

/** The operators of column steps. The first six also make a {@link Condition.Compare}. */
public enum Op {
  /** Equal. */
  EQ("="),
  /** Not equal. */
  NE("!="),
  /** Less than. */
  LT("<"),
  /** Less than or equal. */
  LE("<="),
  /** Greater than. */
  GT(">"),
  /** Greater than or equal. */
  GE(">="),
  /** The cell's display text holds the value. */
  CONTAINS("contains"),
  /** The cell is NULL. */
  IS_NULL("is null"),
  /** The cell is not NULL. */
  NOT_NULL("is not null");

  private final String symbol;

  Op(String symbol) {
    this.symbol = symbol;
  }

  /** The operator as a where step spells it. */
  public String symbol() {
    return symbol;
  }

  /** Whether this is one of the six comparisons. */
  public boolean compares() {
    return this != CONTAINS && !testsNull();
  }

  /** Whether this is a null test, which needs no value. */
  public boolean testsNull() {
    return this == IS_NULL || this == NOT_NULL;
  }

  /** Whether this comparison holds, given the result of {@code cell.compareTo(value)}. */
  public boolean holds(int order) {
    return switch (this) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case LT -> order < 0;
      case LE -> order <= 0;
      case GT -> order > 0;
      case GE -> order >= 0;
      case CONTAINS, IS_NULL, NOT_NULL ->
          throw new IllegalStateException(this + " is no comparison");
    };
  }
}
