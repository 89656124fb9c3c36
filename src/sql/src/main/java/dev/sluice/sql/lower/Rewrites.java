package dev.sluice.sql.lower;

import dev.sluice.internal.expression.Digits;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Expr.Constant;
import dev.sluice.internal.expression.Program;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.expression.Type.Kind;
import dev.sluice.internal.function.Branches;
import dev.sluice.sql.functions.Call;
import dev.sluice.sql.types.Session;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Rules that make the tests in an expression cheaper, and change no row's result or failure. */
final class Rewrites {
  private static final Set<String> COMPARISONS = Set.of("=", "<", "<=", ">", ">=");
  private static final Set<String> OTHER_TESTS =
      Set.of("IN", "LIKE", "startswith", "endswith", "contains");

  /** Far more than the three roundings of a quotient of doubles can add up to. */
  private static final double RELATIVE_ERROR = 1e-12;

  /** A rewritten comparison may repeat its operands, so nested ones would multiply without this. */
  private static final int LARGEST_COMPARISON = 64;

  private final Call call;

  /** A part that stands in several places stays one, so that it is computed once. */
  private final IdentityHashMap<Expr, Expr> done = new IdentityHashMap<>();

  Rewrites(Session session) {
    call = new Call("", List.of(), -1, session, false);
  }

  Expr applyTo(Expr expression) {
    if (!(expression instanceof Expr.Apply apply)) {
      return expression;
    }
    Expr result = done.get(apply);
    if (result == null) {
      List<Expr> arguments = new ArrayList<>();
      for (Expr argument : apply.arguments()) {
        arguments.add(applyTo(argument));
      }
      result = rewrite(apply.with(arguments));
      done.put(apply, result);
    }
    return result;
  }

  private Expr rewrite(Expr.Apply test) {
    boolean comparison = COMPARISONS.contains(test.name());
    boolean rewritable = comparison && test.size() <= LARGEST_COMPARISON;
    if ((comparison || OTHER_TESTS.contains(test.name()))
        && test.arguments().getFirst() instanceof Expr.Apply subject
        && test.arguments().stream()
            .skip(1)
            .allMatch(each -> each instanceof Constant known && known.isPresent())) {
      if (subject.type().is(Kind.STRING) && (subject.is("CASE") || isChoiceOfColumns(subject))) {
        return inBranches(
            test, subject.is("CASE") ? subject.arguments() : asCases(subject.arguments()));
      } else if (rewritable && isLongQuotient(subject)) {
        return estimated(test, subject);
      }
    }
    return rewritable ? Thresholds.rewrite(test, call) : test;
  }

  /** {@code if(p, a, b) = 'x'} becomes {@code if(p, a = 'x', b = 'x')}, which copies no text. */
  private Expr inBranches(Expr.Apply test, List<Expr> cases) {
    List<Expr> parts = new ArrayList<>(cases);
    for (int k = 0; k < parts.size(); k++) {
      if (k % 2 == 1 || k == parts.size() - 1) {
        Expr.Apply branch = test.withFirst(parts.get(k));
        parts.set(
            k,
            branch.soleColumn() == Expr.NO_COLUMN
                ? new Constant(Program.valueOf(branch), false, -1)
                : rewrite(branch));
      }
    }
    return Expr.Apply.of("CASE", Type.BOOLEAN, parts, Branches.CASE);
  }

  /** Whether this is a coalesce that gives a CASE nothing to compute twice. */
  private static boolean isChoiceOfColumns(Expr subject) {
    List<Expr> options = subject.arguments();
    return subject.is("coalesce")
        && options.subList(0, options.size() - 1).stream().allMatch(Expr.Input.class::isInstance);
  }

  /** The parts of the CASE that a coalesce is. */
  private List<Expr> asCases(List<Expr> options) {
    List<Expr> parts = new ArrayList<>();
    for (Expr option : options.subList(0, options.size() - 1)) {
      parts.add(call.invoke("isnotnull", option));
      parts.add(option);
    }
    parts.add(options.getLast());
    return parts;
  }

  /**
   * Whether this divides by a decimal that varies, to more digits than a long holds, with no
   * overflow.
   */
  private static boolean isLongQuotient(Expr.Apply subject) {
    // A divisor that varies is its operation's first argument.
    return subject.is("/")
        && subject.type().is(Kind.DECIMAL)
        && subject.type().precision() > Digits.IN_LONG
        && subject.arguments().stream().noneMatch(Constant.class::isInstance)
        && subject.type().wholeDigits()
            >= subject.arguments().getLast().type().wholeDigits()
                + subject.arguments().getFirst().type().scale();
  }

  /** Divides doubles, and decimals only in the rows where that comes close to the constant. */
  private Expr estimated(Expr.Apply test, Expr.Apply quotient) {
    Expr estimate =
        call.invoke(
            "/",
            call.cast(quotient.arguments().getLast(), Type.DOUBLE),
            call.cast(quotient.arguments().getFirst(), Type.DOUBLE));
    double bound = ((Constant) test.arguments().getLast()).value().decimal(0).doubleValue();
    double margin = Math.abs(bound) * RELATIVE_ERROR + Math.pow(10, -quotient.type().scale());
    return call.invoke(
        "CASE",
        call.invoke("<", estimate, Constant.of(bound - margin)),
        Constant.of(test.name().startsWith("<")),
        call.invoke(">", estimate, Constant.of(bound + margin)),
        Constant.of(test.name().startsWith(">")),
        test);
  }
}
