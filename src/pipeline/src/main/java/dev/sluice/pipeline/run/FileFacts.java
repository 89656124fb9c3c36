package dev.sluice.pipeline.run;

import dev.sluice.pipeline.intake.SourceFile;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a {@link Chore} has found out, so that no file is read for it twice. */
final class FileFacts<T> {
  private final Engine engine;
  private final Chore<T> chore;
  private final Map<SourceFile, T> known = new HashMap<>();

  FileFacts(Engine engine, Chore<T> chore) {
    this.engine = engine;
    this.chore = chore;
  }

  /** Has the engine read the files that are not known yet, all at once. */
  void learn(Collection<SourceFile> files) throws IOException {
    List<SourceFile> unknown = files.stream().filter(file -> !known.containsKey(file)).toList();
    Iterator<T> results = engine.map(unknown, chore).iterator();
    unknown.forEach(file -> known.put(file, results.next()));
  }

  T of(SourceFile file) {
    return Objects.requireNonNull(known.get(file));
  }
}
