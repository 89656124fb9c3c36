package dev.sluice.internal.set;

import dev.sluice.InvalidStepException;
import dev.sluice.internal.Fields;
import dev.sluice.internal.type.Domain;
import java.io.Serial;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  /** Without domains, it is empty and suits any columns. */
  Keys(List<Domain> domains, KeyIndex index) {
    this.domains = domains.toArray(new Domain[0]);
    this.index = index;
    this.size = index.size();
  }

  public static Keys of(RoaringBitmap values) {
    return new Keys(List.of(Domain.of(new ArrowType.Int(Integer.SIZE, false))), WordSet.of(values));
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

  /** The keys, as a column of 64-bit integers meets them. */
  public WordSet integers() {
    return (WordSet) indexFor(List.of(Field.nullable("key", new ArrowType.Int(Long.SIZE, true))));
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
    for (int at = 0; at < from.size; ) {
      int mark = to.size;
      boolean exists = true;
      for (int i = 0; i < domains.length; i++) {
        exists = exists && KeyValues.convert(from, at, domains[i], targets.get(i), to);
        at = from.skip(at, domains[i]);
      }
      to.size = exists ? to.size : mark;
    }
    return KeyIndex.of(to, targets);
  }
}
