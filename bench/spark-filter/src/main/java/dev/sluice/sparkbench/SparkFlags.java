package dev.sluice.sparkbench;

import org.apache.spark.launcher.JavaModuleOptions;

/** Prints the flags that Spark gives its JVMs. */
final class SparkFlags {
  private SparkFlags() {}

  static void main() {
    IO.println(JavaModuleOptions.defaultModuleOptions());
  }
}
