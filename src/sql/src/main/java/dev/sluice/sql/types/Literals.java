package dev.sluice.sql.types;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the spelling of numbers, strings and type names. A bad one is a {@link RowFailure}. */
public final class Literals {
  private static final Pattern NUMBER = Pattern.compile("(.*?)(BD|[YSLFD]?)");
  private static final Pattern DECIMAL =
      Pattern.compile("(?:DECIMAL|DEC|NUMERIC)(?: \\( (\\d{1,9})(?: , (\\d{1,9}))? \\))?");
  private static final Pattern INTERVAL = Pattern.compile("INTERVAL (\\w+)(?: TO (\\w+))?");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(u\\p{XDigit}{4}|U\\p{XDigit}{8}|[01][0-7]{2}|.)|''|\"\"", Pattern.DOTALL);

  private Literals() {}

  /** Reads a number that the lexer has accepted, in upper case. */
  public static Constant number(String text) {
    Matcher parts = NUMBER.matcher(text);
    String digits = parts.matches() ? parts.group(1) : text;
    BigDecimal value;
    try {
      value = new BigDecimal(digits);
    } catch (NumberFormatException e) {
      throw outOfRange(text);
    }
    return switch (parts.group(2)) {
      case "Y" -> whole(Type.TINYINT, value);
      case "S" -> whole(Type.SMALLINT, value);
      case "L" -> whole(Type.BIGINT, value);
      case "F" -> floating(Type.FLOAT, Float.parseFloat(digits), text);
      case "D" -> floating(Type.DOUBLE, Double.parseDouble(digits), text);
      case "BD" -> decimal(value);
      default -> {
        if (digits.contains("E")) {
          yield floating(Type.DOUBLE, Double.parseDouble(digits), text);
        }
        int bits = value.unscaledValue().bitLength();
        yield digits.contains(".") || bits >= Long.SIZE
            ? decimal(value)
            : whole(bits < Integer.SIZE ? Type.INT : Type.BIGINT, value);
      }
    };
  }

  private static Constant whole(Type type, BigDecimal value) {
    BigInteger number = value.toBigInteger();
    if (number.bitLength() >= type.bits()) {
      throw new RowFailure(value + " is out of range for " + type);
    }
    return Constant.of(type, number.longValue());
  }

  private static Constant floating(Type type, double number, String text) {
    if (Double.isInfinite(number)) {
      throw outOfRange(text);
    }
    return Constant.of(type, value -> value.doubles[0] = number);
  }

  private static Constant decimal(BigDecimal value) {
    long digits = Math.max(value.scale(), (long) value.precision() - Math.min(0, value.scale()));
    if (digits > Type.MAX_PRECISION) {
      throw new RowFailure("a decimal may have at most " + Type.MAX_PRECISION + " digits");
    }
    return Constant.of(value);
  }

  private static RowFailure outOfRange(String text) {
    return new RowFailure(text + " is out of range");
  }

  public static Constant binary(String hex) {
    byte[] bytes = parseHex(hex);
    if (bytes == null) {
      throw new RowFailure(Spelling.quote(hex) + " is not hexadecimal");
    }
    return Constant.of(Type.BINARY, value -> value.setBytes(0, bytes));
  }

  public static byte @Nullable [] parseHex(String hex) {
    return hex.chars().allMatch(HexFormat::isHexDigit)
        ? HexFormat.of().parseHex(hex.length() % 2 == 0 ? hex : "0" + hex)
        : null;
  }

  /** The value of a quoted string, which is raw if an R comes first. */
  public static String unquote(String token) {
    char quote = token.charAt(token.length() - 1);
    String body = token.substring(token.indexOf(quote) + 1, token.length() - 1);
    if (token.charAt(0) != quote) {
      return body;
    }
    return ESCAPE
        .matcher(body)
        .replaceAll(
            match -> {
              String found = match.group();
              String meaning =
                  match.group(1) != null
                      ? escaped(match.group(1))
                      : found.charAt(0) == quote ? found.substring(1) : found;
              return Matcher.quoteReplacement(meaning);
            });
  }

  private static String escaped(String code) {
    if (code.length() > 2) {
      long point =
          code.length() == 3 ? Long.parseLong(code, 8) : Long.parseLong(code.substring(1), 16);
      if (point > Character.MAX_CODE_POINT) {
        throw new RowFailure("\\" + code + " is no Unicode character");
      }
      return Character.toString((int) point);
    }
    return switch (code) {
      case "0" -> "\0";
      case "b" -> "\b";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "Z" -> "\032";
      // These keep their backslash, for LIKE.
      case "%", "_" -> "\\" + code;
      default -> code;
    };
  }

  /** Reads a type that has no parts, from its upper-case tokens with a space between each. */
  public static Type type(String words) {
    Matcher decimal = DECIMAL.matcher(words);
    if (decimal.matches()) {
      int precision = decimal.group(1) == null ? 10 : Integer.parseInt(decimal.group(1));
      int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
      if (precision < 1 || precision > Type.MAX_PRECISION || scale > precision) {
        throw new RowFailure("a decimal has 1 to 38 digits, and no more than that after its point");
      }
      return Type.decimal(precision, scale);
    }
    Matcher interval = INTERVAL.matcher(words);
    if (interval.matches()) {
      return Intervals.type(interval.group(1), interval.group(2));
    }
    return switch (words.replaceFirst("^(VARCHAR|CHAR|CHARACTER) \\( \\d+ \\)$", "STRING")) {
      case "VOID" -> Type.VOID;
      case "BOOLEAN" -> Type.BOOLEAN;
      case "TINYINT", "BYTE" -> Type.TINYINT;
      case "SMALLINT", "SHORT" -> Type.SMALLINT;
      case "INT", "INTEGER" -> Type.INT;
      case "BIGINT", "LONG" -> Type.BIGINT;
      case "FLOAT", "REAL" -> Type.FLOAT;
      case "DOUBLE" -> Type.DOUBLE;
      case "STRING" -> Type.STRING;
      case "BINARY" -> Type.BINARY;
      case "DATE" -> Type.DATE;
      case "TIME", "TIME ( 6 )" -> Type.TIME;
      case "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP WITH LOCAL TIME ZONE" -> Type.TIMESTAMP;
      case "TIMESTAMP_NTZ", "TIMESTAMP WITHOUT TIME ZONE" -> Type.TIMESTAMP_NTZ;
      default ->
          throw new RowFailure(
              Unsupported.reason("the type " + words.replaceAll(" ?([(),]) ?", "$1")));
    };
  }
}
