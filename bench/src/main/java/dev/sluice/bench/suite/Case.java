package dev.sluice.bench.suite;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A filter on a table.
 *
 * @param baseline the name of the case that this one is held against, where that is not a peer
 */
public record Case(
    String name, Group group, String table, List<Term> terms, Work work, @Nullable String baseline)
    implements Serializable {

  /** What is done with the filter. */
  public enum Work {
    /** Filter, and gather every column. */
    GATHER,
    /** Count the kept rows. */
    COUNT,
    /** Filter and gather small batches from a reader. */
    STREAM,
    /** Filter and gather, with input and output crossing the C Data interface. */
    C_DATA
  }

  /** A case that gathers every column. */
  public Case(String name, Group group, String table, List<Term> terms) {
    this(name, group, table, terms, Work.GATHER, null);
  }

  /** The steps, for a report. */
  public String text() {
    return terms.stream().map(Term::text).collect(joining("; "));
  }

  /** The key step, if there is one. */
  public Optional<Term.Keys> keys() {
    return terms.stream()
        .filter(Term.Keys.class::isInstance)
        .map(Term.Keys.class::cast)
        .findFirst();
  }
}
