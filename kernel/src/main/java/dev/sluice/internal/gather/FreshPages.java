package dev.sluice.internal.gather;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes fresh output memory cheap to touch. A large allocation comes straight from the operating
 * system, and faulting it in 4 KB at a time takes longer than the gather that fills it.
 */
final class FreshPages {
  private static final long HUGE_PAGE = 2 << 20;
  private static final long CACHE_LINE = 64;

  /** The greatest size that a small page has on any Linux. */
  private static final long PAGE = 64 << 10;

  /** Allocators keep and reuse blocks that are smaller. */
  private static final long LEAST_BYTES = 256 << 10;

  private static final int MADV_HUGEPAGE = 14;
  private static final int MADV_POPULATE_WRITE = 23;

  private FreshPages() {}

  /**
   * Prepares some bytes of an allocation for writing, and returns their offset in it. Room to spare
   * moves them toward the start of a huge page. What any thread may do later, it adds to some
   * chores.
   */
  static long prepare(long address, long capacity, long bytes, List<Runnable> chores) {
    if (bytes < LEAST_BYTES) {
      return 0;
    }
    long firstHuge = (address + HUGE_PAGE - 1) & -HUGE_PAGE;
    long endOfHuge = (address + capacity) & -HUGE_PAGE;
    if (endOfHuge <= firstHuge) {
      populate(address, address + bytes, chores);
      return 0;
    }
    Linux.advise(firstHuge, endOfHuge - firstHuge, MADV_HUGEPAGE);
    long offset = Math.min(firstHuge - address, capacity - bytes) & -CACHE_LINE;
    populate(address + offset, Math.min(firstHuge, address + offset + bytes), chores);
    populate(endOfHuge, address + offset + bytes, chores);
    return offset;
  }

  /** Maps the small pages of a range in one call, rather than with a fault for each. */
  private static void populate(long from, long to, List<Runnable> chores) {
    long start = (from + PAGE - 1) & -PAGE;
    if (to - start >= LEAST_BYTES) {
      chores.add(() -> Linux.advise(start, (to - start) & -PAGE, MADV_POPULATE_WRITE));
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
