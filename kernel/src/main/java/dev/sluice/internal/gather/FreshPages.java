package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * Makes fresh output memory cheap to touch. A large allocation comes straight from the operating
 * system, and faulting it in 4 KB at a time takes longer than the gather that fills it.
 */
final class FreshPages {
  private static final long HUGE_PAGE = 2 << 20;
  private static final int MADV_HUGEPAGE = 14;

  private FreshPages() {}

  static void prepare(long address, long bytes) {
    long start = (address + HUGE_PAGE - 1) & -HUGE_PAGE;
    long end = (address + bytes) & -HUGE_PAGE;
    if (end > start) {
      Linux.advise(start, end - start, MADV_HUGEPAGE);
    }
  }

  /** Loaded on first use, as linking takes longer than filtering a small file. */
  private static final class Linux {
    private static final @Nullable MethodHandle MADVISE = link();

    @SuppressWarnings("restricted") // The advice changes no memory's contents.
    private static @Nullable MethodHandle link() {
      if (!System.getProperty("os.name", "").equals("Linux")) {
        return null;
      }
      Linker linker = Linker.nativeLinker();
      return linker
          .defaultLookup()
          .find("madvise")
          .map(
              madvise ->
                  linker.downcallHandle(
                      madvise, FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT)))
          .orElse(null);
    }

    /** It is only advice: where the system refuses it, the gather is merely slower. */
    static void advise(long address, long bytes, int advice) {
      try {
        if (MADVISE != null) {
          MADVISE.invokeExact(address, bytes, advice);
        }
      } catch (Throwable impossible) {
        throw new LinkageError("madvise could not be called", impossible);
      }
    }
  }
}
