package dev.sluice.formats.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;

/** A file that was to be read as text is of a binary kind, for which no encoding would help. */
public final class NotTextException extends IOException {
  private static final long serialVersionUID = 1;

  /** How many of a file's first bytes tell its kind. */
  static final int SIGNATURE_BYTES = 8;

  private static final Map<String, String> KINDS =
      Map.of(
          "PAR1\025", "it is Parquet, not text; name it .parquet, or say --from parquet",
          "ARROW1\0\0", "it is Arrow IPC, not text; name it .arrow, or say --from arrow",
          "\377\377\377\377",
              "it is an Arrow stream, not text; name it .arrows, or say --from arrows",
          "PK\003\004", "it is a zip archive or a workbook, not text; unpack it, or save it as CSV",
          "\320\317\021\340", "it is an Office document, not text; save it as CSV",
          "BZh91AY&", "it is bzip2, and only gzip is read; pipe it in from bzcat",
          "\3757zXZ\0", "it is xz, and only gzip is read; pipe it in from xzcat",
          "(\265/\375", "it is Zstandard, and only gzip is read; pipe it in from zstdcat");

  private NotTextException(String reason) {
    super(reason);
  }

  /** The bytes that such files start with. */
  public static Stream<byte[]> signatures() {
    return KINDS.keySet().stream().map(signature -> signature.getBytes(ISO_8859_1));
  }

  /** Throws if a file's first bytes are those of such a kind. */
  static void check(byte[] start) throws NotTextException {
    String signature = new String(start, ISO_8859_1);
    for (Map.Entry<String, String> kind : KINDS.entrySet()) {
      if (signature.startsWith(kind.getKey())) {
        throw new NotTextException(kind.getValue());
      }
    }
  }
}
