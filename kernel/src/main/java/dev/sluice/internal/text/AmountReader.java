package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.text.Measure.Kind;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads numbers, amounts of money and percentages exactly. For one thread. */
public final class AmountReader {
  /** Far more than the 77 digits of the widest decimal. Parsing takes quadratic time. */
  private static final int MAX_NUMBER_LENGTH = 2_000;

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d{1,9}+)?+");
  private static final Pattern LEADING_ZERO = Pattern.compile("[+-]?0\\d");

  private static final String CURRENCY = "[A-Z]{0,2}\\p{Sc}|[A-Z]{3}";

  /** Accountants put a negative amount in brackets, and some programs put its sign last. */
  private static final Pattern AMOUNT =
      Pattern.compile(
          "(?<sign>[-+\u2212(]?)(?:(?<before>"
              + CURRENCY
              + ")\\h*+(?<innerSign>[-+\u2212(]?))?(?<digits>\\.?\\d(?:[\\d.,'\u2019\\h]*\\d)?)(?:\\h?(?<after>%|"
              + CURRENCY
              + "))?(?<end>[-)]?)");

  /** Those who put one of these first write 1,234.5. */
  private static final Set<String> POINT_CURRENCIES = Set.of("$", "US$", "£", "¥", "₹");

  private final Matcher amount = AMOUNT.matcher("");
  private final DigitGroups groups = new DigitGroups();

  /** The value of a decimal number, with or without an exponent, or null if the text is none. */
  public static @Nullable BigDecimal plainNumber(String text) {
    String digits = text.strip();
    return digits.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(digits).matches()
        ? new BigDecimal(digits)
        : null;
  }

  /** Null if the text is no amount. */
  @Nullable Quantity read(String text) {
    BigDecimal number = plainNumber(text);
    if (number != null) {
      return new Quantity(new Measure(Kind.NUMBER), number, number);
    }
    if (text.length() > DigitGroups.MAX_LENGTH || !amount.reset(text.strip()).matches()) {
      return null;
    }
    String signs = part("sign") + part("innerSign") + part("end");
    Measure measure = measure(part("before"), part("after"));
    if (measure == null || !signs.matches("[-+\u2212]?|\\(\\)")) {
      return null;
    }
    // PEN001 is an article, though PEN is a currency.
    if (isCode(measure.currency()) && hasLeadingZero(part("digits"))) {
      return null;
    }
    boolean negative = !signs.isEmpty() && !signs.equals("+");
    String digits = part("digits");
    BigDecimal withPoint = value(digits, '.', negative);
    BigDecimal withComma = value(digits, ',', negative);
    boolean isMoney = measure.kind() == Kind.MONEY;
    // Points or spaces alone also group the digits of addresses and telephone numbers.
    if (!isMoney && !digits.contains(",")) {
      boolean hasOnlyGroups = groups.wasGrouped() && !digits.contains(".");
      return hasOnlyGroups ? null : Quantity.of(measure, withPoint, null);
    }
    boolean usesPoint = withPoint != null && POINT_CURRENCIES.contains(part("before"));
    return Quantity.of(measure, withPoint, usesPoint ? null : withComma);
  }

  static boolean hasLeadingZero(String number) {
    return LEADING_ZERO.matcher(number).lookingAt();
  }

  private String part(String name) {
    return Objects.requireNonNullElse(amount.group(name), "");
  }

  private static @Nullable Measure measure(String before, String after) {
    String unit = before + after;
    if (unit.isEmpty() || unit.equals("%")) {
      return new Measure(unit.isEmpty() ? Kind.NUMBER : Kind.PERCENTAGE);
    }
    return (before.isEmpty() || after.isEmpty()) && (!isCode(unit) || Codes.ALL.contains(unit))
        ? new Measure(Kind.MONEY, unit)
        : null;
  }

  /** Whether a currency is three letters, such as EUR, rather than a symbol. */
  static boolean isCode(String currency) {
    return !currency.isEmpty() && Character.isLetter(currency.charAt(currency.length() - 1));
  }

  private @Nullable BigDecimal value(String digits, char decimalMark, boolean negative) {
    byte[] bytes = digits.getBytes(UTF_8);
    int length = groups.respell(bytes, 0, bytes.length, decimalMark);
    BigDecimal value =
        length < 0 ? null : plainNumber(new String(groups.plain(), 0, length, ISO_8859_1));
    return value != null && negative ? value.negate() : value;
  }

  private static final class Codes {
    static final Set<String> ALL =
        Currency.availableCurrencies().map(Currency::getCurrencyCode).collect(Collectors.toSet());
  }
}
