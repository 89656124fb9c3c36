package dev.sluice.sql;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;

/**
 * Spark's answers, kept in the file that {@code sluice.test.answers} names. Asking Spark is most of
 * the oracle's time, so the runs on the engine's other paths read what the first run was told.
 */
final class Answers {
  private static final String FILE = System.getProperty("sluice.test.answers");
  private static final boolean REPLAYS = Boolean.getBoolean("sluice.test.replay");

  private final Map<String, Spark.Answer> known = REPLAYS ? read() : new HashMap<>();

  Spark.Answer get(String sql, ZoneId zone, Spark spark) {
    return known.computeIfAbsent(zone + " " + sql, _ -> spark.evaluate(sql));
  }

  @SuppressWarnings({"unchecked", "BanSerializableRead"}) // The same build wrote it.
  private static Map<String, Spark.Answer> read() {
    try (var in =
        new ObjectInputStream(new BufferedInputStream(Files.newInputStream(Path.of(FILE))))) {
      return (Map<String, Spark.Answer>) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  void save() {
    if (FILE == null || REPLAYS) {
      return;
    }
    try (var out =
        new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(FILE))))) {
      out.writeObject(known);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
