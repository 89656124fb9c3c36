package dev.sluice.pipeline.run;

import dev.sluice.formats.Batch;
import dev.sluice.formats.ChainedScan;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.Source;
import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Lookahead;
import dev.sluice.pipeline.intake.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Schema;

/** A stage's input, file by file, under one schema. */
interface Feed {
  Schema schema();

  /** One file, whose chunks are for {@link #read}. */
  Source open(SourceFile file) throws IOException;

  /** A file's bytes, if they can be asked for before their turn. */
  Optional<InputFile> assume(SourceFile file) throws IOException;

  /** All rows of a chunk, for some columns of the schema, on any thread. They may be encoded. */
  Batch read(SourceFile file, Chunk chunk, List<Integer> columns) throws IOException;

  /** The chunks of some pieces, each of which knows the index of its piece. */
  default ChainedScan scan(List<Piece> pieces) {
    return new ChainedScan(
        pieces.size(),
        index -> {
          Lookahead.reach(index, pieces.size(), next -> assume(pieces.get(next).file()));
          return pieces.get(index).of(open(pieces.get(index).file()));
        });
  }
}
