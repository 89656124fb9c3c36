package dev.sluice.sql.types;

/** Words the refusal of something that Spark may have, and names the way out. */
public final class Unsupported {
  private Unsupported() {}

  public static String reason(String what) {
    return what
        + " is not supported without Spark (use sluice run --master, or the library sluice-spark)";
  }
}
