package dev.sluice.pipeline;

import java.util.Locale;

/** The layers of a flow. */
public enum Layer {
  /** Rows as they arrived. */
  BRONZE,
  /** Rows after a transformation. */
  SILVER;

  /** The name as files spell it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
