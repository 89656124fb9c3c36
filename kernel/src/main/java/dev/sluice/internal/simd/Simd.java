package dev.sluice.internal.simd;

import jdk.incubator.vector.VectorShape;
import org.jspecify.annotations.Nullable;

/** Decides, once, whether the vector kernels run. This class loads without the Vector API. */
public final class Simd {
  /** The system property that forces 128-, 256- or 512-bit vectors, or the scalar path with 0. */
  static final @Nullable Integer FORCED_BITS = Integer.getInteger("sluice.vectorBits");

  /** Whether the other classes of this package may be used. */
  public static final boolean ENABLED =
      hasVectorApi()
          && (FORCED_BITS == null ? hasOptimisingCompiler() && hasInstructions() : FORCED_BITS > 0);

  /** Fewer rows do not repay loading the Vector API, which is slow until it is compiled. */
  public static final int LEAST_ROWS = 512;

  private Simd() {}

  /** Whether to use vectors on this many rows. */
  public static boolean suits(int rows) {
    return ENABLED && rows >= LEAST_ROWS;
  }

  /**
   * How many of these rows a vector loop takes: those that fill whole words of a bitmap, or none.
   */
  public static int wholeWords(int rows) {
    return suits(rows) ? rows & -Long.SIZE : 0;
  }

  private static boolean hasVectorApi() {
    try {
      // A miss in the application's loader would open every jar on its class path.
      Class.forName("jdk.incubator.vector.IntVector", false, ClassLoader.getPlatformClassLoader());
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  /** Without C2, vectors are heap objects and far slower than a scalar loop. */
  private static boolean hasOptimisingCompiler() {
    String mode = System.getProperty("java.vm.info", "");
    return !mode.contains("emulated-client") && !mode.contains("interpreted");
  }

  /** On x86 before AVX2, masks of two lanes are emulated. */
  private static boolean hasInstructions() {
    boolean arm = System.getProperty("os.arch", "").equals("aarch64");
    return VectorShape.preferredShape().vectorBitSize() >= (arm ? 128 : 256);
  }
}
