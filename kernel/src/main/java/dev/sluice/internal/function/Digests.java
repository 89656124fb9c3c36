package dev.sluice.internal.function;

import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Utf8;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Makes one node's kernel that hashes bytes. A digest is given in small hexadecimal digits. */
public final class Digests {
  private static final int MOST_BYTES = 64;

  private final MessageDigest digest;
  private final byte[] result = new byte[MOST_BYTES + Utf8.SLACK];

  private Digests(String algorithm) {
    try {
      digest = MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Takes an algorithm that every JDK has. */
  public static Kernel of(String algorithm) {
    Digests digests = new Digests(algorithm);
    return Kernel.perRow((in, out, i) -> digests.write(in[0], out, i));
  }

  /** Takes the bytes and the number of bits, where 0 means 256. Any other size gives NULL. */
  public static Kernel sha2() {
    @Nullable Digests[] bySize = new Digests[MOST_BYTES + 1];
    return Kernel.perRow(
        (in, out, i) -> {
          int bits = in[1].intAt(i) == 0 ? 256 : in[1].intAt(i);
          if (bits != 224 && bits != 256 && bits != 384 && bits != 512) {
            out.setNull(i);
            return;
          }
          Digests digests = bySize[bits / Byte.SIZE];
          if (digests == null) {
            digests = new Digests("SHA-" + bits);
            bySize[bits / Byte.SIZE] = digests;
          }
          digests.write(in[0], out, i);
        });
  }

  public static Kernel crc32() {
    CRC32 checksum = new CRC32();
    return Kernel.perRow(
        (in, out, i) -> {
          checksum.reset();
          checksum.update(in[0].bytes, in[0].starts[i], in[0].length(i));
          out.longs[i] = checksum.getValue();
        });
  }

  private void write(Slots in, Slots out, int i) {
    digest.update(in.bytes, in.starts[i], in.length(i));
    try {
      Hex.write(result, 0, digest.digest(result, 0, MOST_BYTES), 'a', out, i);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
  }
}
