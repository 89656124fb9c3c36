package dev.sluice.test;

import static dev.sluice.test.support.Types.DATE;
import static dev.sluice.test.support.Types.FLOAT32;
import static dev.sluice.test.support.Types.FLOAT64;
import static dev.sluice.test.support.Types.INT16;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.ORDERED;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.UINT32;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static dev.sluice.test.support.Types.timestamp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.BoundFilter;
import dev.sluice.Column;
import dev.sluice.Computation;
import dev.sluice.Condition;
import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.InvalidStepException;
import dev.sluice.KeySet;
import dev.sluice.KeyStep;
import dev.sluice.Literal;
import dev.sluice.OnMiss;
import dev.sluice.Op;
import dev.sluice.Selection;
import dev.sluice.Step;
import dev.sluice.Waterfall;
import dev.sluice.test.support.ArrowTest;
import dev.sluice.test.support.Dice;
import dev.sluice.test.support.Leaf;
import dev.sluice.test.support.RandomRules;
import dev.sluice.test.support.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

/** Binding, threads and serialisation. */
class FilterTest extends ArrowTest {
  private static final Condition ONE = Condition.compare(Column.named("x"), Op.EQ, Literal.of(1));

  @Test
  void aBoundFilterSaysWhichColumnsItReadsAndNeedsNoOthers() {
    Table whole =
        table()
            .with("a", INT32, 0, 0)
            .with("b", TEXT, "p", "q")
            .with("c", INT32, 0, 0)
            .with("d", INT32, 5, 5);
    BoundFilter bound = Filter.where("d > 1", "b = q", "d < 9").bind(whole.schema());

    assertThat(bound.columns()).containsExactly(1, 3);
    assertThat(bound.columns(1)).containsExactly(1);
    assertThat(bound.conditions().get(1))
        .isEqualTo(Condition.compare(Column.at(1), Op.EQ, Literal.of("q")));
    Table loaded =
        table().with(dictionary(field("b", TEXT), INT8), List.of("p", "q")).with("d", INT32, 5, 5);
    assertThat(bound.select(loaded.batch(), loaded.dictionaries()).toIndices()).containsExactly(1);
  }

  @Test
  void aBoundFilterRefusesABatchOfAnotherSchema() {
    BoundFilter bound = Filter.where("x > 1").bind(column(INT32).schema());
    for (Table other :
        List.of(column(FLOAT32, 1.5), column(UINT32, 1), table().with("y", INT32, 1))) {
      assertThatIllegalArgumentException().isThrownBy(() -> bound.select(other.batch()));
    }
  }

  @Test
  void anUnboundFilterFollowsEachSchema() {
    Filter filter = Filter.where("x > 9");
    assertThat(filter.select(column(INT32, 10, 9).batch()).toIndices()).containsExactly(0);
    assertThat(filter.select(column(FLOAT64, 9.0, 9.5).batch()).toIndices()).containsExactly(1);
  }

  @Test
  void testingAnEncodedColumnNeedsItsDictionary() {
    Table table = table().with(dictionary(field("x", INT32), INT32), List.of(7, 8));
    Step step = Step.where("x = 0");
    BoundFilter bound = Filter.of(step).bind(table.schema(), table.dictionaries());
    assertThatThrownBy(() -> bound.select(table.batch()))
        .hasMessageContaining("DictionaryProvider");
    assertThatThrownBy(() -> Filter.of(step).select(table.batch()))
        .hasMessageContaining("DictionaryProvider");
    assertThatThrownBy(() -> Filter.of(step.lenient()).select(table.batch()))
        .hasMessageContaining("DictionaryProvider");
    assertThatThrownBy(() -> KeySet.of(table.vector(0))).hasMessageContaining("DictionaryProvider");
  }

  @Test
  void aLiteralOfTheWrongTypeIsRefusedAtPlanTime() {
    for (ArrowType type : List.of(TEXT, DATE, timestamp(TimeUnit.SECOND, null))) {
      assertThatThrownBy(() -> Filter.of(Step.of(ONE)).bind(column(type).schema()))
          .isInstanceOf(InvalidStepException.class)
          .hasMessageContaining("'x'");
    }
  }

  @Test
  void conditionsNestToAStatedDepthAndChainWithoutLimit() {
    Table table = column(INT32, 1, 2, null);
    Condition deepest = nested(Condition.MAX_DEPTH);
    assertThat(reread(Filter.of(Step.of(deepest))).select(table.batch()).toIndices())
        .containsExactly(0);
    assertThatThrownBy(() -> kept(table, Step.of(nested(100_000))))
        .isInstanceOf(InvalidStepException.class);
    assertThat(kept(table, Step.of(Condition.or(Collections.nCopies(20_000, ONE)))))
        .containsExactly(0);
  }

  private static Condition nested(int depth) {
    Condition condition = ONE;
    for (int i = 0; i < depth; i++) {
      condition =
          i % 2 == 0
              ? new Condition.And(List.of(ONE, condition))
              : new Condition.Or(List.of(condition, ONE));
    }
    return condition;
  }

  @Test
  void aTermSeesOnlyRowsThatAreUnsettled() {
    Table table = column(INT32, 1, 2, null);
    assertThat(rowsSeen(table, spy -> Condition.and(ONE, spy))).containsExactly(0, 2);
    assertThat(rowsSeen(table, spy -> Condition.or(ONE, spy))).containsExactly(1, 2);
  }

  private static List<Integer> rowsSeen(Table table, UnaryOperator<Condition> around) {
    List<Integer> seen = new ArrayList<>();
    kept(
        table,
        Step.of(
            around.apply(
                computed(
                    (morsel, live, _) ->
                        BitSet.valueOf(Arrays.copyOf(live, morsel.wordCount())).stream()
                            .forEach(seen::add)))));
    return seen;
  }

  @Test
  void filtersOfEveryKindSurviveSerialisation() {
    Dice.trials(
        "serialised",
        60,
        dice -> {
          try (Table table =
              Table.random(List.of(field("x", dice.pick(ORDERED))), 300, allocator, dice)) {
            RandomRules rules = new RandomRules(table, allocator, dice);
            Filter filter =
                Filter.of(rules.leaf(0).step().lenient(), rules.tree(2).step())
                    .withExecutor(Runnable::run, 2);
            Selection expected = filter.select(table.batch());
            Selection actual = reread(filter).select(table.batch());
            assertThat(actual).isEqualTo(expected);
            assertThat(reread(actual.waterfall())).isEqualTo(expected.waterfall());
          }
        });
  }

  @Test
  void oneFilterServesManyThreadsAtOnce() throws Exception {
    int length = 3 * Dice.MORSEL;
    Table table =
        table()
            .with(dictionary(field("s", TEXT), INT16), List.of(cells(length, row -> "v" + row % 5)))
            .with("n", INT32, cells(length, row -> row % 7));
    Filter filter =
        Filter.of(
                Step.where("s != v0"), Step.keys("n", KeySet.of(column(TEXT, "1", "2").vector(0))))
            .withThreads(2);
    BitSet rows = new BitSet();
    IntStream.range(0, length)
        .filter(row -> row % 5 != 0 && (row % 7 == 1 || row % 7 == 2))
        .forEach(rows::set);
    Callable<Object> check =
        Executors.callable(
            () -> {
              try (Filtered result = filter.apply(table.batch(), table.dictionaries(), allocator)) {
                assertHolds(result, table, rows);
              }
            });
    try (ExecutorService callers = Executors.newFixedThreadPool(4)) {
      for (Future<Object> done : callers.invokeAll(Collections.nCopies(16, check))) {
        done.get();
      }
    }
  }

  @Test
  void usesOnlyTheCallingThreadUnlessGivenMore() {
    VectorSchemaRoot batch = blank(4 * Dice.MORSEL);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Filter.of(Step.of(computed((_, _, _) -> threads.add(Thread.currentThread())))).select(batch);
    assertThat(threads).containsExactly(Thread.currentThread());

    // Neither thread can pass a morsel until the other is at one too.
    Phaser both = new Phaser(2);
    assertThat(
            Filter.of(Step.of(computed((_, _, _) -> both.arriveAndAwaitAdvance())))
                .withThreads(2)
                .select(batch)
                .count())
        .isEqualTo(batch.getRowCount());
  }

  @Test
  void anExecutorThatRefusesOrNeverRunsDelaysNothing() {
    Executor refusing =
        _ -> {
          throw new RejectedExecutionException();
        };
    for (Executor executor : List.<Executor>of(refusing, _ -> {})) {
      assertThat(Filter.of().withExecutor(executor, 4).select(blank(100_000)).count())
          .isEqualTo(100_000);
    }
  }

  @Test
  void aFailureOnAnyThreadReachesTheCallerOnceAllHaveStopped() {
    AtomicInteger working = new AtomicInteger();
    Condition failing =
        computed(
            (morsel, _, _) -> {
              if (morsel.firstRow() == 2 * Dice.MORSEL) {
                throw new IllegalStateException("broken");
              }
              working.incrementAndGet();
              LockSupport.parkNanos(20_000_000);
              working.decrementAndGet();
            });
    assertThatThrownBy(() -> Filter.of(Step.of(failing)).withThreads(4).select(blank(1_000_000)))
        .hasMessage("broken");
    assertThat(working).hasValue(0);
  }

  @Test
  void anInterruptCancelsTheCall() {
    Thread.currentThread().interrupt();
    Throwable thrown = catchThrowable(() -> Filter.of().withThreads(2).select(blank(100_000)));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown).isInstanceOf(CancellationException.class);
  }

  @Test
  void theWaterfallsJsonShowsSkippedStepsAndMisses() throws IOException {
    String odd = "x >> \"\\\n";
    KeyStep stop =
        Step.keys("x", KeySet.of(column(INT32, 1).vector(0))).onMiss(OnMiss.STOP).named("known");
    Waterfall waterfall =
        Filter.of(Step.where(odd).lenient(), stop)
            .select(column(INT32, 1, 77, 1).batch())
            .waterfall();

    JsonNode json = new ObjectMapper().readTree(waterfall.toJson());

    assertThat(json.at("/filters/0/expression").asText()).isEqualTo(odd);
    assertThat(json.at("/filters/0/error").asText())
        .isNotEmpty()
        .isEqualTo(waterfall.filters().getFirst().error());
    assertThat(json.at("/filters/1/expression").asText()).isEqualTo("known");
    assertThat(json.at("/miss/key").asText()).isEqualTo("77");
    assertThat(json.at("/initial_count").asInt()).isEqualTo(2);
  }

  @Test
  void countsAre64Bit() {
    Waterfall part = Filter.of(Step.of(Condition.Constant.NULL)).select(blank(1 << 24)).waterfall();
    Waterfall sum =
        Collections.nCopies(1 << 9, part).stream().reduce(Waterfall::plus).orElseThrow();
    assertThat(sum.filters().getFirst().nullCount()).isEqualTo(1L << 33);
    assertThat(sum.toJson()).contains("8589934592");
  }

  private static VectorSchemaRoot blank(int count) {
    return new VectorSchemaRoot(new Schema(List.of()), List.of(), count);
  }

  private static Condition computed(Computation.Evaluator evaluator) {
    return Condition.computed(new Leaf(evaluator));
  }

  @SuppressWarnings({"unchecked", "BanSerializableRead"}) // It reads only what it has just written.
  private static <T extends Serializable> T reread(T value) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
      out.flush();
      return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
