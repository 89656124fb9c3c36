package dev.sluice.internal.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.TextBuffer;
import java.math.BigDecimal;
import java.time.Period;
import java.time.ZoneId;
import java.util.HexFormat;

/** The display text of single scalars, from their stored form. */
public final class ScalarText {
  private ScalarText() {}

  /** Appends a value that is stored as an integer. */
  @FunctionalInterface
  interface IntegerPrinter {
    void print(long stored, TextBuffer out);
  }

  static IntegerPrinter printer(Counted type) {
    int scale = type.scale();
    ZoneId zone = type.zone();
    return switch (type.kind()) {
      case INTEGER -> (stored, out) -> NumberText.appendInteger(stored, type.unsigned(), out);
      case BOOLEAN -> {
        byte[][] words = {"false".getBytes(UTF_8), "true".getBytes(UTF_8)};
        yield (stored, out) -> out.append(words[(int) stored], 0, words[(int) stored].length);
      }
      case DECIMAL -> (stored, out) -> NumberText.appendDecimal(stored, scale, out);
      case DATE ->
          (stored, out) -> TimeText.appendDate(Math.floorDiv(stored, type.ticksPerDay()), out);
      case TIME -> (stored, out) -> TimeText.appendTime(stored, scale, out);
      case TIMESTAMP -> (stored, out) -> TimeText.appendTimestamp(stored, scale, zone, out);
      case DURATION -> (stored, out) -> out.append(TimeText.duration(stored, scale).toString());
      case MONTHS ->
          (stored, out) -> out.append(Period.ofMonths((int) stored).normalized().toString());
    };
  }

  /** A value of a domain that {@linkplain Domain#hasWordKeys has word keys}. */
  public static String ofWord(long word, Domain domain) {
    TextBuffer text = new TextBuffer();
    if (domain instanceof Domain.Floating floats) {
      new NumberText().appendFloat(Double.longBitsToDouble(word), floats.width(), text);
    } else {
      printer((Counted) domain).print(word, text);
    }
    return text.toString();
  }

  /** A value of any other scalar domain. */
  public static String ofBytes(byte[] bytes, Domain domain) {
    return switch (domain) {
      case Counted decimal ->
          new BigDecimal(WideIntegers.of(bytes), decimal.scale()).toPlainString();
      case Domain.Interval _ -> Intervals.text(bytes);
      case Domain.Text _ -> new String(bytes, UTF_8);
      default -> "0x" + HexFormat.of().formatHex(bytes);
    };
  }
}
