package dev.sluice.formats.storage;

import java.io.IOException;
import java.util.Optional;

/** Spares files that are read one after another a round trip each, where they are remote. */
public final class Lookahead {
  /** How many files are asked for before their turn. */
  private static final int FILES = 16;

  private static final int WHOLE_BYTES = 1 << 20;
  private static final int HEADER_BYTES = 256 << 10;
  private static final int FOOTER_BYTES = 64 << 10;

  private Lookahead() {}

  /** Knows the files. */
  public interface Finder {
    /** The one at an index, if that takes no request. */
    Optional<InputFile> at(int index) throws IOException;
  }

  /** Says that the turn of the file at an index has come. They are taken in order, from 0. */
  public static void reach(int index, int count, Finder files) throws IOException {
    for (int next = index == 0 ? 0 : index + FILES; next <= index + FILES && next < count; next++) {
      files.at(next).ifPresent(Lookahead::expect);
    }
  }

  /** Asks for all of a small file, and for the two ends of a large one. */
  public static void expect(InputFile file) {
    long size = file.knownSize();
    if (size <= WHOLE_BYTES) {
      file.prefetch(0, size);
    } else {
      file.prefetch(0, HEADER_BYTES);
      file.prefetch(size - FOOTER_BYTES, FOOTER_BYTES);
    }
  }
}
