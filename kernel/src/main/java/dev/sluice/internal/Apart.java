package dev.sluice.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;

/**
 * Has a hot loop compiled on its own. C2 inlines only so much into one method, and each access to a
 * segment takes a large share of that. A loop that is inlined late into its callers is left with
 * calls in its body, and runs at half the speed.
 */
public final class Apart {
  /** C2 cannot see through a handle that is not a constant. */
  @SuppressWarnings({"FieldCanBeFinal", "NonFinalStaticField"})
  private static MethodHandle get = link();

  private Apart() {}

  private static MethodHandle link() {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(IntSupplier.class, "getAsInt", MethodType.methodType(int.class));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("IntSupplier has lost its method", impossible);
    }
  }

  public static void run(Runnable loop) {
    get(
        () -> {
          loop.run();
          return 0;
        });
  }

  public static int get(IntSupplier loop) {
    try {
      return (int) get.invokeExact(loop);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new LinkageError("a loop threw a checked exception", impossible);
    }
  }
}
