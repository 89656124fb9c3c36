package dev.sluice.bench.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Measurement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The latest measurement of each case, engine and thread count, kept in a file of JSON lines. */
public final class Results {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path file;
  private final Map<Key, Measurement> latest = new LinkedHashMap<>();
  private final Map<Key, Measurement> saved;
  private final Set<Key> fresh = new HashSet<>();

  private record Key(String name, Engine engine, int threads) {
    Key(Measurement m) {
      this(m.name(), m.engine(), m.threads());
    }
  }

  /** Starts from what earlier runs left in {@code file}. */
  public Results(Path file) throws IOException {
    this.file = file;
    if (Files.exists(file)) {
      for (String line : Files.readAllLines(file)) {
        Measurement m = JSON.readValue(line, Measurement.class);
        latest.put(new Key(m), m);
      }
    }
    saved = Map.copyOf(latest);
  }

  /** Saves a measurement at once, so that a run that is cut short loses nothing. */
  public void add(Measurement m) {
    latest.put(new Key(m), m);
    fresh.add(new Key(m));
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.writeString(
          file,
          JSON.writeValueAsString(m) + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sets aside a saved measurement that is about to be taken again, lest it hide a failure. */
  public void forget(String name, Engine engine, int threads) {
    latest.remove(new Key(name, engine, threads));
  }

  public Optional<Measurement> find(String name, Engine engine, int threads) {
    return Optional.ofNullable(latest.get(new Key(name, engine, threads)));
  }

  /** The measurement that this run's has replaced. */
  public Optional<Measurement> before(Measurement m) {
    return Optional.ofNullable(saved.get(new Key(m)));
  }

  boolean isFromThisRun(Measurement m) {
    return fresh.contains(new Key(m));
  }

  Collection<Measurement> all() {
    return latest.values();
  }
}
