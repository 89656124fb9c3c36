package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BIGINT;
import static dev.sluice.internal.expression.Type.DATE;
import static dev.sluice.internal.expression.Type.STRING;
import static dev.sluice.internal.expression.Type.TIMESTAMP;
import static dev.sluice.internal.expression.Type.TIMESTAMP_NTZ;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Times;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.Zone;
import dev.sluice.sql.types.TimeFormat;

/** Functions that read or write dates and timestamps by a pattern. */
final class TimeFormatFunctions {
  private static final Constant DEFAULT_PATTERN = Constant.of("yyyy-MM-dd HH:mm:ss");

  private TimeFormatFunctions() {}

  static void define(Functions f) {
    f.add("to_date(text[, pattern])", c -> parse(c, DATE));
    f.add("try_to_date(text[, pattern])", c -> parse(c.givingNull(), DATE));
    f.add("to_timestamp(text[, pattern])", c -> parse(c, TIMESTAMP));
    f.add("try_to_timestamp(text[, pattern])", c -> parse(c.givingNull(), TIMESTAMP));
    f.add("to_timestamp_ntz(text[, pattern])", c -> parse(c, TIMESTAMP_NTZ));
    f.add(
        "unix_timestamp([text, pattern])",
        c -> toSeconds(c.count() == 0 ? c.with(c.invoke("now")) : c));
    f.add("to_unix_timestamp(text[, pattern])", TimeFormatFunctions::toSeconds);
    f.add("date_format(timestamp, pattern)", c -> format(c, c.arg(0, TIMESTAMP), c.text(1)));
    f.add(
        "from_unixtime(seconds[, pattern])",
        c ->
            format(
                c,
                c.strict(
                    TIMESTAMP,
                    Lanewise.integers((seconds, _) -> seconds * Times.SECOND),
                    c.arg(0, BIGINT)),
                c.argOr(1, DEFAULT_PATTERN)));
    f.add("dayname(date)", c -> format(c, c.cast(c.arg(0, DATE), TIMESTAMP), Constant.of("EEE")));
    f.add("monthname(date)", c -> format(c, c.cast(c.arg(0, DATE), TIMESTAMP), Constant.of("MMM")));
  }

  private static Expr parse(Call c, Type type) {
    boolean asSeconds = c.type(0).isNumeric() && type.is(Kind.TIMESTAMP);
    if (c.count() == 1) {
      return c.cast(asSeconds || c.type(0).isDated() ? c.arg(0) : c.text(0), type, c.orNull());
    } else if (asSeconds) {
      throw c.wrongType(0, "STRING");
    }
    Expr pattern = c.text(1);
    Type parsed = type.is(Kind.DATE) ? TIMESTAMP : type;
    if (c.type(0).isDated()) {
      // Spark ignores the pattern, and takes either kind of timestamp for the other as it is
      // stored.
      Expr stored = c.strict(parsed, Lanewise.SAME, c.arg(0, TIMESTAMP, TIMESTAMP_NTZ));
      return c.ignoring(pattern, c.cast(stored, type));
    }
    if (c.orNull() && !(pattern instanceof Constant)) {
      // Only text that does not fit gives NULL. A bad pattern still fails.
      pattern =
          new Call(c.name(), c.args(), c.position(), c.session(), false)
              .prepared(
                  STRING,
                  written -> new TimeFormat(written, true),
                  (_, in, out, i) -> out.copy(i, in[1], i),
                  c.text(0),
                  pattern);
    }
    Zone zone = c.session().zone();
    String fixed = Call.constantText(pattern);
    if (fixed != null) {
      Expr text = c.text(0);
      Kernel kernel = c.checked(() -> new TimeFormat(fixed, true)).parsing(parsed, zone);
      return c.cast(c.strict(parsed, kernel, text), type);
    }
    return c.cast(
        c.prepared(
            parsed,
            written -> new TimeFormat(written, true),
            (format, in, out, i) -> out.longs[i] = format.parse(in[0].string(i), parsed, zone),
            c.text(0),
            pattern),
        type);
  }

  private static Expr toSeconds(Call c) {
    Expr text = c.type(0).isDated() ? c.arg(0) : c.arg(0, Kind.STRING);
    Expr pattern = c.count() > 1 ? c.arg(1, Kind.STRING) : DEFAULT_PATTERN;
    Expr timestamp = parse(c.with(text, pattern), TIMESTAMP);
    return c.strict(
        BIGINT, Lanewise.integers((instant, _) -> instant / Times.SECOND).ascending(), timestamp);
  }

  private static Expr format(Call c, Expr timestamp, Expr pattern) {
    Zone zone = c.session().zone();
    String fixed = Call.constantText(pattern);
    if (fixed != null) {
      return c.strict(
          STRING, c.checked(() -> new TimeFormat(fixed, false)).printing(zone), timestamp);
    }
    return c.prepared(
        STRING,
        text -> new TimeFormat(text, false),
        (format, in, out, i) -> out.setString(i, format.format(in[0].longs[i], zone)),
        timestamp,
        pattern);
  }
}
