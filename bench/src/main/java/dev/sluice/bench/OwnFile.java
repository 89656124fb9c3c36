package dev.sluice.bench;

import dev.sluice.bench.data.DataFolder;
import dev.sluice.bench.engine.Launcher;
import dev.sluice.bench.suite.Case;
import dev.sluice.bench.suite.Group;
import dev.sluice.bench.suite.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Field;

/** Makes a case of a user's file, which Arrow C++ loads so that all engines get the same types. */
final class OwnFile {
  private static final String TABLE = "own";

  private OwnFile() {}

  static Case toCase(Path file, List<Term> terms, DataFolder data, Launcher launcher)
      throws IOException, InterruptedException {
    Options.require(Files.exists(file), "There is no file " + file);
    Files.createDirectories(data.path());
    String copy = data.location(TABLE).toString();
    int exit = launcher.python("load_file.py", file.toString(), copy).inheritIO().start().waitFor();
    Options.require(exit == 0, "Cannot load " + file);

    List<String> columns = data.schema(TABLE).getFields().stream().map(Field::getName).toList();
    for (Term term : terms) {
      if (term instanceof Term.Where where) {
        Options.require(
            columns.contains(where.column()),
            "No column is named " + where.column() + ". The file has " + columns);
      }
    }
    // Saved results go by name, and must not outlive the file or the steps.
    int identity = Objects.hash(file.toRealPath(), Files.getLastModifiedTime(file), terms);
    return new Case("own-%08x".formatted(identity), Group.OWN, TABLE, terms);
  }
}
