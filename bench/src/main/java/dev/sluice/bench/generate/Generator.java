package dev.sluice.bench.generate;

import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.data.GeneratedTable;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Group;
import dev.sluice.bench.suite.Term;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The cases of a seed. They take the function groups in turn, and within a group its templates in a
 * shuffled order. A case depends on the seed and its own number alone.
 */
public final class Generator {
  /** The number of cases that the goals speak of. */
  public static final int FULL_COUNT = 200;

  private static final List<Integer> COLUMNS_GATHERED = List.of(1, 1, 2, 2, 3, 3, 4, 6, 10);

  private final long seed;
  private final int count;
  private final Templates templates = new Templates();
  private final List<String> topics = templates.topics();

  public Generator(long seed, int count) {
    this.seed = seed;
    this.count = count;
  }

  /** A case's name without the seed that keeps its saved results apart. */
  public static String withoutSeed(String name) {
    return name.replaceFirst("@\\d+$", "");
  }

  /** The seed of a generated case. */
  public static String seedOf(String name) {
    return name.substring(name.indexOf('@') + 1);
  }

  /** The names of all cases, which cost nothing to list. */
  public List<String> names() {
    return IntStream.range(0, count).mapToObj(this::name).toList();
  }

  /** The cases whose names are wanted, group by group. */
  public List<Case> cases(Predicate<String> wanted, DataFolder data) throws IOException {
    List<Integer> numbers =
        IntStream.range(0, count)
            .filter(number -> wanted.test(name(number)))
            .boxed()
            .sorted((a, b) -> Integer.compare(a % topics.size(), b % topics.size()))
            .toList();
    if (numbers.isEmpty()) {
      return List.of();
    }
    List<Sample> samples = new ArrayList<>();
    try {
      try {
        for (int i = 0; i < GeneratedTable.PER_SEED; i++) {
          samples.add(new Sample(new GeneratedTable(seed, i).name(), data));
        }
        var composer = new Composer(templates, samples);
        return numbers.stream().map(number -> draw(number, composer)).toList();
      } finally {
        for (Sample sample : samples) {
          sample.close();
        }
      }
    } catch (SQLException e) {
      throw new IOException("DuckDB cannot hold a sample of the tables", e);
    }
  }

  private Case draw(int number, Composer composer) {
    String topic = topics.get(number % topics.size());
    List<Term.Sql> deck = new ArrayList<>(templates.of(topic));
    Collections.shuffle(deck, randomFor(topic));
    var random = randomFor(name(number));
    Composer.Condition condition =
        composer.around(deck.get(number / topics.size() % deck.size()), topic, random);

    // Polars has no maps to gather.
    List<Field> fields = new ArrayList<>(condition.sample().fields());
    fields.removeIf(field -> field.getType() instanceof ArrowType.Map);
    Collections.shuffle(fields, random);
    List<String> columns =
        fields.stream().limit(pick(COLUMNS_GATHERED, random)).map(Field::getName).toList();
    return new Case(
        name(number),
        Group.GENERATED,
        condition.sample().table(),
        List.of(condition.sql()),
        Case.Work.GATHER,
        null,
        columns,
        topic);
  }

  private String name(int number) {
    return String.format(
        Locale.ROOT,
        "gen-%s-%02d@%d",
        topics.get(number % topics.size()),
        number / topics.size() + 1,
        seed);
  }

  private SplittableRandom randomFor(String purpose) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + purpose.hashCode()).split();
  }

  static <T> T pick(List<T> values, SplittableRandom random) {
    return values.get(random.nextInt(values.size()));
  }
}
