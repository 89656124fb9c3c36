package dev.sluice.internal.set;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.type.Counted;
import dev.sluice.internal.type.Domain;
import dev.sluice.internal.type.ScalarText;
import dev.sluice.internal.type.WideIntegers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Converts keys between their words and their exact values, and so from one type to another. */
public final class KeyValues {
  /** The one spelling of an integer that matches it. Twenty digits hold any. */
  private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,19}");

  private KeyValues() {}

  /** Whether a value of one domain can equal a value of the other. */
  static boolean canMatch(Domain one, Domain other) {
    return sameWords(one, other)
        || (isNumber(one) && isNumber(other))
        || (isInteger(one) && other instanceof Domain.Text)
        || (isInteger(other) && one instanceof Domain.Text)
        || sameKind(one, other);
  }

  /** Whether equal values have equal words in both domains, and no others do. */
  static boolean sameWords(Domain one, Domain other) {
    if (one instanceof Counted a && other instanceof Counted b) {
      boolean sameUnit =
          a.scale() == b.scale() && (a.kind() != Counted.Kind.DATE || a.width() == b.width());
      boolean sameForm =
          a.isWide()
              ? b.isWide() && a.width() == b.width()
              : !b.isWide() && isUnsignedLong(a) == isUnsignedLong(b);
      return sameUnit && sameForm && sameKind(a, b);
    }
    return (one instanceof Domain.Floating || one instanceof Domain.Binary)
        ? one.getClass() == other.getClass()
        : one.equals(other) && !(one instanceof Domain.Nested);
  }

  private static boolean sameKind(Domain one, Domain other) {
    return one instanceof Counted a
        && other instanceof Counted b
        && a.kind() == b.kind()
        && (a.zoneName() == null) == (b.zoneName() == null);
  }

  private static boolean isNumber(Domain domain) {
    return domain instanceof Domain.Floating
        || (domain instanceof Counted counted && counted.isNumber());
  }

  private static boolean isInteger(Domain domain) {
    return domain instanceof Counted counted && counted.kind() == Counted.Kind.INTEGER;
  }

  private static boolean isUnsignedLong(Counted domain) {
    return domain.unsigned() && domain.width() == Long.BYTES;
  }

  /**
   * Appends the cell at a word of {@code from} in another domain, unless that has no such value.
   */
  static boolean convert(KeyWords from, int at, Domain source, Domain target, KeyWords to) {
    if (sameWords(source, target)) {
      for (int i = at; i < from.skip(at, source); i++) {
        to.add(from.words[i]);
      }
      return true;
    }
    if (source instanceof Counted a && target instanceof Counted b && !a.isNumber()) {
      return appendStored(b.rescale(from.words[at], a), b, to);
    }
    Object value =
        switch (source) {
          case Counted counted -> new BigDecimal(stored(from, at, counted), counted.scale());
          case Domain.Floating _ -> Double.longBitsToDouble(from.words[at]);
          default -> new String(from.bytesAt(at), UTF_8);
        };
    if (value instanceof String text) {
      return PLAIN_INTEGER.matcher(text).matches() && append(new BigDecimal(text), target, to);
    }
    return append(target instanceof Domain.Text ? value.toString() : value, target, to);
  }

  /** Appends the value of a literal that suits the domain, unless the domain has no such value. */
  public static boolean append(Object value, Domain domain, KeyWords keys) {
    switch (domain) {
      case Counted counted -> {
        return !(value instanceof Double d && d.isNaN())
            && appendStored(Objects.requireNonNull(counted.span(value)), counted, keys);
      }
      case Domain.Floating _ -> {
        double floor = Domain.Floating.floor((Number) value);
        if (floor < Domain.Floating.ceiling((Number) value)) {
          return false;
        }
        keys.add(Domain.Floating.key(floor));
      }
      default -> keys.add(value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8));
    }
    return true;
  }

  private static boolean appendStored(Counted.Span span, Counted domain, KeyWords keys) {
    BigInteger stored = span.first();
    if (!stored.equals(span.last())
        || stored.compareTo(domain.min()) < 0
        || stored.compareTo(domain.max()) > 0) {
      return false;
    }
    if (domain.isWide()) {
      keys.add(WideIntegers.bytes(stored, domain.width()));
    } else {
      keys.add(stored.longValue());
    }
    return true;
  }

  private static BigInteger stored(KeyWords keys, int at, Counted domain) {
    if (domain.isWide()) {
      return WideIntegers.of(keys.bytesAt(at));
    }
    BigInteger signed = BigInteger.valueOf(keys.words[at]);
    return isUnsignedLong(domain) ? signed.and(domain.max()) : signed;
  }

  /** The display text of the key that starts at a word. */
  static String text(KeyWords keys, int start, List<Domain> domains) {
    List<String> cells = new ArrayList<>();
    int at = start;
    for (Domain domain : domains) {
      cells.add(
          Spelling.quote(
              domain.hasWordKeys()
                  ? ScalarText.ofWord(keys.words[at], domain)
                  : ScalarText.ofBytes(keys.bytesAt(at), domain)));
      at = keys.skip(at, domain);
    }
    return Spelling.tuple(cells);
  }
}
