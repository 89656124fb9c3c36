package dev.sluice.formats.storage;

import java.util.List;

/** Spares files that are read one after another a round trip each, where they are remote. */
public final class Lookahead {
  /** How many files are asked for before their turn. */
  public static final int FILES = 16;

  private static final int WHOLE_BYTES = 1 << 20;
  private static final int HEADER_BYTES = 256 << 10;
  private static final int FOOTER_BYTES = 64 << 10;

  private Lookahead() {}

  /** Says that the file at an index is being opened, and that those after it will follow. */
  public static void from(int index, List<InputFile> files) {
    for (int next = index; next < Math.min(files.size(), index + FILES); next++) {
      expect(files.get(next));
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
