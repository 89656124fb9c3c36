package dev.sluice.test;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sluice.CData;
import dev.sluice.Filter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses KERNEL =
      new ClassFileImporter()
          .importUrl(Filter.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void theVectorApiStaysInOnePackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..simd")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.incubator..")
        .check(KERNEL);
  }

  @Test
  void onlyCDataNeedsTheOptionalDependency() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..cdata")
        .and()
        .doNotBelongToAnyOf(CData.class)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.arrow.c..", "..cdata")
        .check(KERNEL);
  }

  @Test
  void theKernelNeedsOnlyArrowAndRoaringBitmap() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.sluice..",
            "java..",
            "jdk..",
            "com.sun.management",
            "org.apache.arrow..",
            "org.roaringbitmap..",
            "org.jspecify..")
        .check(KERNEL);
  }

  @Test
  void theKernelOpensNoFiles() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.(nio\\.file\\.|io\\.File|nio\\.channels\\.).*")
        .check(KERNEL);
  }
}
