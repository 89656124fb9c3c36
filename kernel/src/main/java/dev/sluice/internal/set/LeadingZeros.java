package dev.sluice.internal.set;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.DataException;
import dev.sluice.internal.column.ByteCells;
import dev.sluice.internal.column.Cells;
import dev.sluice.internal.column.Values;
import dev.sluice.internal.type.Domain;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that miss only because text has leading zeros that an integer lacks. Whether 01001
 * is 1001 is the user's to say, so neither a match nor a miss would be safe.
 */
public final class LeadingZeros {
  private static final Pattern ZEROS = Pattern.compile("(?<=^-?)0+(?=\\d)");

  private final KeyIndex reference;
  private final List<Domain> domains;
  private final List<Domain> targets;

  /** The keys that match as they stand, in the words of the targets. */
  private final KeyIndex exact;

  /** The keys that would be among those but for their zeros. */
  private final KeyIndex padded;

  /** The columns whose text meets integer keys. */
  private final int[] textColumns;

  LeadingZeros(KeyIndex reference, List<Domain> domains, KeyIndex exact, List<Domain> targets) {
    this.reference = reference;
    this.domains = domains;
    this.targets = targets;
    this.exact = exact;
    textColumns =
        IntStream.range(0, domains.size())
            .filter(i -> isTextAgainstInteger(targets.get(i), domains.get(i)))
            .toArray();
    KeyWords found = new KeyWords();
    if (IntStream.range(0, domains.size())
        .anyMatch(i -> isTextAgainstInteger(domains.get(i), targets.get(i)))) {
      KeyWords keys = reference.keys();
      Domain[] layout = domains.toArray(new Domain[0]);
      for (int at = 0; at < keys.size; at = keys.skip(at, layout)) {
        KeyWords plain = unpadded(keys, at, domains, targets);
        if (plain != null) {
          Keys.convert(plain, 0, domains, targets, found);
        }
      }
    }
    padded = KeyIndex.of(found, targets);
  }

  private static boolean isTextAgainstInteger(Domain one, Domain other) {
    return one instanceof Domain.Text && other.hasWordKeys();
  }

  /** Whether zeros can decide any match. */
  boolean matter() {
    return textColumns.length > 0 || padded.size() > 0;
  }

  /** A key without the zeros of its text that meets integers, or null if it has none. */
  private static @Nullable KeyWords unpadded(
      KeyWords keys, int start, List<Domain> own, List<Domain> others) {
    boolean hasZeros = false;
    for (int i = 0, at = start; i < own.size(); at = keys.skip(at, own.get(i++))) {
      hasZeros |=
          isTextAgainstInteger(own.get(i), others.get(i))
              && keys.words[at] > 0
              && isPadded(keys.words[at], keys.words[at + 1]);
    }
    if (!hasZeros) {
      return null;
    }
    KeyWords plain = new KeyWords();
    for (int i = 0, at = start; i < own.size(); at = keys.skip(at, own.get(i++))) {
      if (isTextAgainstInteger(own.get(i), others.get(i))) {
        String text = new String(keys.bytesAt(at), ISO_8859_1);
        plain.add(ZEROS.matcher(text).replaceFirst("").getBytes(ISO_8859_1));
      } else {
        for (int word = at; word < keys.skip(at, own.get(i)); word++) {
          plain.add(keys.words[word]);
        }
      }
    }
    return plain;
  }

  private static boolean isPadded(long length, long firstBytes) {
    return (length > 1 && (byte) firstBytes == '0')
        || (length > 2 && (short) firstBytes == ('-' | '0' << Byte.SIZE));
  }

  /**
   * Prepares one thread to look at rows that have missed and hold no NULL.
   *
   * @return for a row, its key if only zeros kept it from a match, and otherwise null
   */
  public IntFunction<@Nullable KeyWords> open(List<Values> columns) {
    List<KeyColumn> readers = columns.stream().map(KeyColumn::of).toList();
    ByteCells[] texts = new ByteCells[columns.size()];
    Arrays.stream(textColumns).forEach(i -> texts[i] = new ByteCells(Cells.plain(columns.get(i))));
    KeyWords key = new KeyWords();
    return row -> {
      boolean hasZeros = false;
      for (int i : textColumns) {
        int length = texts[i].moveTo(Cells.locate(columns.get(i), row));
        hasZeros |= isPadded(length, texts[i].word(0));
      }
      if (!hasZeros && padded.size() == 0) {
        return null;
      }
      key.size = 0;
      readers.forEach(reader -> reader.appendRow(row, key));
      KeyWords plain = hasZeros ? plain(key) : key;
      return padded.contains(plain, targets) || (hasZeros && exact.contains(plain, targets))
          ? key
          : null;
    };
  }

  private KeyWords plain(KeyWords key) {
    KeyWords plain = unpadded(key, 0, targets, domains);
    return plain == null ? key : plain;
  }

  /** Throws if only zeros kept an integer from a match, and otherwise says that it has none. */
  boolean refuse(long integer) {
    if (((WordSet) padded).contains(integer)) {
      KeyWords key = new KeyWords();
      key.add(integer);
      throw new DataException(complaint(key));
    }
    return false;
  }

  /** Names a row's key, and the one in the reference that it nearly is. */
  public String complaint(KeyWords key) {
    long[] wanted = plain(key).toArray();
    KeyWords keys = reference.keys();
    Domain[] layout = domains.toArray(new Domain[0]);
    int at = 0;
    for (KeyWords converted = new KeyWords(); ; at = keys.skip(at, layout)) {
      KeyWords plain = unpadded(keys, at, domains, targets);
      converted.size = 0;
      Keys.convert(
          plain == null ? keys : plain, plain == null ? at : 0, domains, targets, converted);
      if (Arrays.equals(wanted, converted.toArray())) {
        break;
      }
    }
    return "the key "
        + KeyValues.text(key, 0, targets)
        + " differs from "
        + KeyValues.text(keys, at, domains)
        + " among the keys only in leading zeros; give both columns one type, as --type COLUMN=int does to match them and --type COLUMN=text to tell them apart";
  }
}
