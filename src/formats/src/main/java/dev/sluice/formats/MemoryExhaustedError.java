package dev.sluice.formats;

/** Memory ran out, and this tells what held it. */
public final class MemoryExhaustedError extends OutOfMemoryError {
  private static final long serialVersionUID = 1;

  /** The things that can grow. */
  public enum Holder {
    /** What opening the input files reads: their footers or first records. */
    INPUTS,
    /** The keys of key steps. */
    KEYS,
    /** The chunks that threads were working on. */
    CHUNKS,
    /** What an output keeps until it can write it. */
    OUTPUT
  }

  private final Holder holder;
  private final String path;

  /** {@code path} names the holder's file or files. */
  public MemoryExhaustedError(Holder holder, String path, OutOfMemoryError cause) {
    super("out of memory for " + holder + " " + path);
    this.holder = holder;
    this.path = path;
    initCause(cause);
  }

  /**
   * Whether most of the heap is in use, after a full collection. Memory runs out for whoever asks
   * last, so a caller asks this once the work below it is freed, to learn if it is itself to blame.
   */
  public static boolean heapStaysFull() {
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 2;
  }

  /** What held the memory. */
  public Holder holder() {
    return holder;
  }

  /** The holder's file or files. */
  public String path() {
    return path;
  }
}
