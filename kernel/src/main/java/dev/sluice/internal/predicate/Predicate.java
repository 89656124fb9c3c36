package dev.sluice.internal.predicate;

import dev.sluice.Computation;

/** A condition whose meaning is settled. It is shared by threads; each opens its own evaluator. */
@FunctionalInterface
public interface Predicate {
  Computation.Evaluator open(Batch batch);
}
