package dev.sluice.internal.simd;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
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

  /**
   * Whether dense rows are gathered by {@link CompressVectors}, which is meant for AVX2 and
   * AVX-512. It has not been timed there, so only a system property turns it on.
   */
  static final boolean COMPRESSES = ENABLED && Boolean.getBoolean("sluice.compress");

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

  /** Whether to compress. Below a quarter, a list of the picked rows has less to do. */
  public static boolean compresses(int rows, int picked) {
    return COMPRESSES && rows >= LEAST_ROWS && 4 * picked >= rows;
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

  /**
   * Without C2, as on OpenJ9 or under Graal, vectors are heap objects and far slower than scalars.
   */
  private static boolean hasOptimisingCompiler() {
    String mode = System.getProperty("java.vm.info", "");
    return System.getProperty("java.vm.name", "").contains("Server VM")
        && !mode.contains("emulated-client")
        && !mode.contains("interpreted")
        && !option("UseJVMCICompiler", "false").equals("true")
        && (option("TieredStopAtLevel", "4").equals("4")
            || option("TieredCompilation", "true").equals("false"));
  }

  private static String option(String name, String otherwise) {
    try {
      return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .getVMOption(name)
          .getValue();
    } catch (IllegalArgumentException | NoClassDefFoundError absent) {
      // This JVM lacks the option, or its runtime image the management modules.
      return otherwise;
    }
  }

  /** On x86 before AVX2, masks of two lanes are emulated. */
  private static boolean hasInstructions() {
    boolean arm = System.getProperty("os.arch", "").equals("aarch64");
    return VectorShape.preferredShape().vectorBitSize() >= (arm ? 128 : 256);
  }
}
