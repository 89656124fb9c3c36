package dev.sluice.bench.engine;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Memory that Linux has never handed out before, and is asked to back with huge pages. */
@SuppressWarnings("restricted")
final class HugePages implements AutoCloseable {
  private static final long PAGE_BYTES = 2 << 20;
  private static final int READ_WRITE = 0x3;
  private static final int PRIVATE_ANONYMOUS = 0x22;
  private static final int MADV_HUGEPAGE = 14;

  private static final MethodHandle MMAP =
      function(
          "mmap",
          FunctionDescriptor.of(
              ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MADVISE =
      function("madvise", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
  private static final MethodHandle MUNMAP =
      function("munmap", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG));

  private final MemorySegment mapping;
  private final MemorySegment aligned;

  HugePages(long bytes) {
    long length = bytes + 2 * PAGE_BYTES;
    var start =
        (MemorySegment)
            call(MMAP, MemorySegment.NULL, length, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0L);
    if (start.address() == -1) {
      throw new IllegalStateException("Cannot map " + length + " bytes");
    }
    mapping = start.reinterpret(length);
    call(MADVISE, mapping, length, MADV_HUGEPAGE);
    aligned = mapping.asSlice(Math.floorMod(-start.address(), PAGE_BYTES), bytes);
  }

  /** Writes every byte of a share of the pages. */
  long fill(Share share) {
    int pages = (int) Math.ceilDiv(aligned.byteSize(), PAGE_BYTES);
    for (int page = share.start(pages); page < share.end(pages); page++) {
      long from = page * PAGE_BYTES;
      aligned.asSlice(from, Math.min(PAGE_BYTES, aligned.byteSize() - from)).fill((byte) 1);
    }
    return 0;
  }

  @Override
  public void close() {
    call(MUNMAP, mapping, mapping.byteSize());
  }

  private static MethodHandle function(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }

  private static Object call(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
