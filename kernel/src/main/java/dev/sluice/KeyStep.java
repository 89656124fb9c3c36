package dev.sluice;

import dev.sluice.internal.Spelling;
import java.io.Serial;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A step that looks rows up in a {@link KeySet}. A row with a NULL in its key has no match. */
public final class KeyStep implements Step {
  @Serial private static final long serialVersionUID = 1;

  private final Condition.InKeys lookup;
  private final boolean exclude;
  private final OnMiss onMiss;
  private final @Nullable String expression;

  KeyStep(
      List<Column> columns,
      KeySet keys,
      boolean exclude,
      OnMiss onMiss,
      @Nullable String expression) {
    if (exclude && onMiss != OnMiss.DROP) {
      throw new InvalidStepException(
          "a key step that excludes keeps its misses, so it cannot "
              + onMiss.name().toLowerCase(Locale.ROOT)
              + " on one");
    }
    this.lookup = new Condition.InKeys(columns, keys);
    this.exclude = exclude;
    this.onMiss = onMiss;
    this.expression = expression;
  }

  /** Keeps the rows without a match instead. This allows only {@link OnMiss#DROP}. */
  public KeyStep exclude() {
    return new KeyStep(lookup.columns(), lookup.keys(), true, onMiss, expression);
  }

  /** Sets what the first row without a match does. The default is {@link OnMiss#DROP}. */
  public KeyStep onMiss(OnMiss action) {
    return new KeyStep(lookup.columns(), lookup.keys(), exclude, action, expression);
  }

  /** What the first row without a match does. */
  public OnMiss onMiss() {
    return onMiss;
  }

  /** Sets the text that the waterfall shows. */
  public KeyStep named(String expression) {
    return new KeyStep(lookup.columns(), lookup.keys(), exclude, onMiss, expression);
  }

  @Override
  public String expression() {
    return expression != null
        ? expression
        : Spelling.tuple(lookup.columns()) + (exclude ? " not in " : " in ") + lookup.keys();
  }

  Condition condition() {
    if (!exclude) {
      return lookup;
    }
    List<Condition> misses = new ArrayList<>();
    lookup.columns().forEach(column -> misses.add(Condition.isNull(column)));
    misses.add(Condition.not(lookup));
    return Condition.or(misses);
  }

  @Override
  public String toString() {
    return expression();
  }
}
