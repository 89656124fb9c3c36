package dev.sluice.internal.set;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.Fields;
import dev.sluice.internal.type.Domain;
import java.io.Serial;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The inside of a key set. To meet columns of other types, it converts its keys to those once, so
 * that no row is ever converted.
 */
public final class Keys implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final Domain[] domains;
  private final KeyIndex index;
  private final long size;
  private transient @Nullable Map<List<Domain>, KeyIndex> converted;
  private transient @Nullable Map<List<Domain>, LeadingZeros> zeros;

  /** Without domains, it is empty and suits any columns. */
  Keys(List<Domain> domains, KeyIndex index) {
    this.domains = domains.toArray(new Domain[0]);
    this.index = index;
    this.size = index.size();
  }

  public static Keys of(RoaringBitmap values) {
    List<Domain> domains = List.of(Domain.of(new ArrowType.Int(Integer.SIZE, false)));
    return new Keys(domains, WordSet.of(values, domains));
  }

  public long size() {
    return size;
  }

  /** The keys, in the words of these columns. */
  public KeyIndex indexFor(List<Field> columns) {
    if (columns.isEmpty() || (domains.length > 0 && domains.length != columns.size())) {
      throw new InvalidStepException(
          "the step names " + columns.size() + " key columns, but its keys have " + domains.length);
    }
    List<Domain> targets = columns.stream().map(Domain::of).toList();
    boolean same = true;
    for (int i = 0; i < targets.size(); i++) {
      Domain target = targets.get(i);
      if (target instanceof Domain.Nested
          || (size() > 0
              && !(target instanceof Domain.OnlyNull)
              && !KeyValues.canMatch(domains[i], target))) {
        throw new InvalidStepException(
            "column "
                + Fields.name(columns.get(i))
                + " holds "
                + target.noun()
                + ", which cannot match "
                + (size() > 0 ? "keys that are " + domains[i].noun() : "keys"));
      }
      same &=
          size() == 0
              || target instanceof Domain.OnlyNull
              || KeyValues.sameWords(domains[i], target);
    }
    return same ? index : convertedTo(targets);
  }

  /** The check of rows that miss in these columns, or null if zeros can decide no match. */
  public synchronized @Nullable LeadingZeros zerosFor(List<Field> columns) {
    KeyIndex exact = indexFor(columns);
    List<Domain> targets = columns.stream().map(Domain::of).toList();
    if (size() == 0 || targets.contains(new Domain.OnlyNull())) {
      return null;
    }
    if (zeros == null) {
      zeros = new HashMap<>();
    }
    LeadingZeros check =
        zeros.computeIfAbsent(
            targets, _ -> new LeadingZeros(index, List.of(domains), exact, targets));
    return check.matter() ? check : null;
  }

  /** Tests 64-bit integers, one at a time. */
  public LongPredicate integerTest() {
    List<Field> column = List.of(Field.nullable("key", new ArrowType.Int(Long.SIZE, true)));
    LongPredicate matches = ((WordSet) indexFor(column))::contains;
    LeadingZeros check = zerosFor(column);
    return check == null ? matches : matches.or(check::refuse);
  }

  private synchronized KeyIndex convertedTo(List<Domain> targets) {
    if (converted == null) {
      converted = new HashMap<>();
    }
    return converted.computeIfAbsent(targets, this::convert);
  }

  private KeyIndex convert(List<Domain> targets) {
    if (targets.contains(new Domain.OnlyNull())) {
      return KeyIndex.of(new KeyWords(), targets);
    }
    KeyWords from = index.keys();
    KeyWords to = new KeyWords();
    List<Domain> sources = List.of(domains);
    for (int at = 0; at < from.size; at = from.skip(at, domains)) {
      convert(from, at, sources, targets, to);
    }
    return KeyIndex.of(to, targets);
  }

  /** Appends the key that starts at a word, unless the targets have no such value. */
  static void convert(
      KeyWords from, int start, List<Domain> sources, List<Domain> targets, KeyWords to) {
    int mark = to.size;
    for (int i = 0, at = start; i < sources.size(); at = from.skip(at, sources.get(i++))) {
      if (!KeyValues.convert(from, at, sources.get(i), targets.get(i), to)) {
        to.size = mark;
        return;
      }
    }
  }
}
