package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/**
 * Maps memory on Linux so that it is cheap to touch: faulting it in 4 KB at a time takes longer
 * than the gather that fills it.
 */
final class Pages {
  /** The greatest size that a small page has on any Linux. */
  static final long SMALL = 64 << 10;

  private static final long HUGE = 2 << 20;

  private static final int READ_WRITE = 0x3;
  private static final int PRIVATE_ANONYMOUS = 0x22;
  private static final int MADV_HUGEPAGE = 14;
  private static final int MADV_POPULATE_WRITE = 23;

  private static final MethodHandle MMAP =
      link(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MUNMAP =
      link("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle MADVISE =
      link("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

  private Pages() {}

  @SuppressWarnings("restricted") // Only ever called on mappings that this class made.
  private static MethodHandle link(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }

  /** The address of a new mapping of a multiple of {@link #SMALL} bytes, or -1 if it is refused. */
  static long map(long bytes) {
    try {
      long spare = bytes >= HUGE ? HUGE : 0;
      long mapped =
          (long) MMAP.invokeExact(0L, bytes + spare, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0L);
      if (mapped == -1) {
        return -1;
      }
      long start = spare == 0 ? mapped : (mapped + HUGE - 1) & -HUGE;
      unmap(mapped, start - mapped);
      unmap(start + bytes, mapped + spare - start);
      // Both are only advice: where the system refuses it, the gather is merely slower.
      MADVISE.invokeExact(start, bytes, MADV_HUGEPAGE);
      MADVISE.invokeExact(start + (bytes & -HUGE), bytes % HUGE, MADV_POPULATE_WRITE);
      return start;
    } catch (Throwable impossible) {
      throw new LinkageError("memory could not be mapped", impossible);
    }
  }

  static void unmap(long address, long bytes) {
    try {
      if (bytes > 0) {
        MUNMAP.invokeExact(address, bytes);
      }
    } catch (Throwable impossible) {
      throw new LinkageError("memory could not be unmapped", impossible);
    }
  }
}
