package dev.sluice.cli;

import java.io.File;
import java.util.List;

/**
 * Loads the Vector API while the command runs.
 *
 * <p>With {@code --add-modules}, the JVM would print a warning that no flag silences, and would not
 * use the linked classes in its AOT cache. So the launcher exports the JDK's own way of loading a
 * system module late. The kernel chooses its path once, so this must come before its first use.
 */
final class VectorModule {
  /** Below this, scalar loops finish before vector ones would have been loaded and compiled. */
  private static final long WORTHWHILE_BYTES = 8 << 20;

  private VectorModule() {}

  /** Loads the module, unless the inputs are plain files that are small in all. */
  static void loadIfWorthwhile(List<String> inputs) {
    long bytes = 0;
    for (String input : inputs) {
      var file = new File(input);
      bytes += file.isFile() ? file.length() : WORTHWHILE_BYTES;
    }
    if (bytes >= WORTHWHILE_BYTES) {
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
