package dev.sluice.bench.suite;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A filter on a table.
 *
 * @param baseline the name of the case that this one is held against, where that is not a peer
 * @param columns the columns to gather, or none for all of them
 * @param topic the group of SQL functions that a generated case is about
 */
public record Case(
    String name,
    Group group,
    String table,
    List<Term> terms,
    Work work,
    @Nullable String baseline,
    List<String> columns,
    @Nullable String topic)
    implements Serializable {

  /** What is done with the filter. */
  public enum Work {
    /** Filter and gather. */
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

  /** A case whose work takes every column. */
  public Case(
      String name,
      Group group,
      String table,
      List<Term> terms,
      Work work,
      @Nullable String baseline) {
    this(name, group, table, terms, work, baseline, List.of(), null);
  }

  /** The terms as an engine without Sluice's special kinds of step would state them. */
  public List<Term> plainTerms() {
    return terms.stream()
        .flatMap(
            term ->
                term instanceof Term.Conjunction all
                    ? all.parts().stream()
                    : Stream.of(term.plain()))
        .toList();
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
