package dev.sluice.internal.function;

import dev.sluice.internal.Bits;
import dev.sluice.internal.Branchless;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Lanewise;
import dev.sluice.internal.expression.Node;
import dev.sluice.internal.expression.Operation;
import dev.sluice.internal.expression.Repeated;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Utf8;
import dev.sluice.internal.expression.ValueSet;
import dev.sluice.internal.set.SmallSet;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests whether a value is among some constants of its type. If one is NULL, no row is FALSE. */
public final class Membership implements Operation.Factory {
  /** Trying this many beats hashing, as no branch depends on the data. */
  private static final int MOST_TRIED = 8;

  private final List<Expr.Constant> items;
  private final List<Slots> present;

  /** All nodes share it, as a test may be copied into each branch of a CASE. */
  private @Nullable ValueSet set;

  public Membership(List<Expr.Constant> items) {
    this.items = items;
    present = items.stream().map(Expr.Constant::value).filter(value -> value.has(0)).toList();
  }

  public List<Expr.Constant> items() {
    return items;
  }

  public Operation operation() {
    return new Operation(
        Traits.FREE.costing(
            items.size() > MOST_TRIED || !items.getFirst().type().storage().isPacked() ? 4 : 1),
        this);
  }

  @Override
  public Node create(Type type, Node[] arguments) {
    Kernel probe = probe();
    Kernel kernel =
        (in, out) -> {
          probe.apply(in, out);
          for (int w = 0; present.size() < items.size() && w < out.words(); w++) {
            out.setNulls(w, out.presentWord(w) & ~out.lanes.truths()[w]);
          }
        };
    return Operation.of(Traits.FREE, () -> kernel, true).nodes().create(type, arguments);
  }

  private Kernel probe() {
    Type type = items.getFirst().type();
    if (present.size() <= (type.storage().isPacked() ? MOST_TRIED : 1)) {
      return tryingEach(present);
    } else if (present.size() <= MOST_TRIED
        && type.storage() == Type.Storage.BYTES
        && present.stream().allMatch(text -> text.length(0) <= Utf8.LONGEST_SHORT)) {
      long[] keys = present.stream().mapToLong(text -> Utf8.shortKey(text, 0)).toArray();
      return Kernel.testing((in, i) -> isAmong(Utf8.shortKey(in[0], i), keys));
    }
    if (type.storage() == Type.Storage.LONG && present.size() <= SmallSet.MAX_KEYS) {
      SmallSet few =
          SmallSet.tryOf(
              present.stream().mapToLong(number -> number.longs[0]).toArray(), present.size());
      if (few != null) {
        return Lanewise.integers((number, _) -> few.holds(number));
      }
    }
    ValueSet members = set();
    Kernel lookUp = Kernel.testing((in, i) -> members.contains(in[0], i));
    return (in, out) -> lookUp.apply(new Slots[] {in[0].unpacked()}, out);
  }

  private synchronized ValueSet set() {
    if (set == null) {
      Slots members = new Slots(items.getFirst().type()).reset(present.size());
      for (int k = 0; k < members.count; k++) {
        members.copy(k, present.get(k), 0);
      }
      set = ValueSet.of(members);
    }
    return set;
  }

  private static Kernel tryingEach(List<Slots> constants) {
    List<Repeated> keys = constants.stream().map(Repeated::new).toList();
    Slots equal = new Slots(Type.BOOLEAN);
    return (in, out) -> {
      long[] found = out.lanes.newTruths();
      Arrays.fill(found, 0);
      for (Repeated key : keys) {
        Bits.or(
            found, Comparison.EQUAL.where(in[0], key.times(out.count), out, equal), out.words());
      }
    };
  }

  private static boolean isAmong(long key, long[] keys) {
    long found = 0;
    for (long candidate : keys) {
      found |= Branchless.isZero(key ^ candidate);
    }
    return found != 0;
  }
}
