package dev.sluice.pipeline.run;

import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.intake.SourceFolder;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/** Something to find out about one file of a folder, which takes reading it. */
public sealed interface Chore<T> {
  /** What the files' paths are relative to. */
  String root();

  /** Does it in this process. */
  T on(SourceFile file, EmbeddedEngine engine) throws IOException;

  /** Finds a file's own columns. */
  record Survey(Input.Folder folder, String root) implements Chore<List<Field>> {
    @Override
    public List<Field> on(SourceFile file, EmbeddedEngine engine) throws IOException {
      return engine.sources(folder, root).columns(file);
    }
  }

  /** Gives a file that has been read its checksum, and makes sure that it has not changed. */
  record Seal(String root) implements Chore<SourceFile> {
    @Override
    public SourceFile on(SourceFile file, EmbeddedEngine engine) throws IOException {
      return new SourceFolder(engine.storage(), root).sealed(file);
    }
  }
}
