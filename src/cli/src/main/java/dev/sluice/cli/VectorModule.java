package dev.sluice.cli;

/**
 * Loads the Vector API while the command runs.
 *
 * <p>With {@code --add-modules}, the JVM would print a warning that no flag silences, and would not
 * use the linked classes in its AOT cache. So the launcher exports the JDK's own way of loading a
 * system module late. The kernel chooses its path once, so this must come before its first use.
 */
final class VectorModule {
  /** Below this, scalar loops finish before vector ones would have been loaded and compiled. */
  private static final long WORTHWHILE_BYTES = 3L << 30;

  /** Text takes far longer to parse than to test, so it takes far more to repay that cost. */
  private static final long WORTHWHILE_TEXT_BYTES = 8L << 30;

  private VectorModule() {}

  /** Loads the module if the input is known to be large. The size of a pipe is negative. */
  static void loadIfWorthwhile(long bytes, boolean text) {
    if (bytes >= (text ? WORTHWHILE_TEXT_BYTES : WORTHWHILE_BYTES)) {
      load();
    }
  }

  /** Loads the module, if the JVM was started in a way that allows it. */
  static void load() {
    if (!Object.class
        .getModule()
        .isExported("jdk.internal.module", VectorModule.class.getModule())) {
      return;
    }
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, "jdk.incubator.vector");
    } catch (ReflectiveOperationException _) {
      // A later JDK may lack the method or the module. The scalar path gives the same results.
    }
  }
}
