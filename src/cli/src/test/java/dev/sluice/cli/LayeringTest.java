package dev.sluice.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The command depends on every other module, so its tests can hold the rules for all of them. */
class LayeringTest {
  private static final String[] KERNEL = {"dev.sluice", "dev.sluice.internal.."};

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.sluice");

  @Test
  void dependenciesPointTowardTheKernel() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("kernel")
        .definedBy(KERNEL)
        .layer("sql")
        .definedBy("dev.sluice.sql..")
        .layer("formats")
        .definedBy("dev.sluice.formats..")
        .layer("s3")
        .definedBy("dev.sluice.s3..", "dev.sluice.s3server..")
        .optionalLayer("delta")
        .definedBy("dev.sluice.delta..")
        .optionalLayer("pipeline")
        .definedBy("dev.sluice.pipeline..")
        .layer("cli")
        .definedBy("dev.sluice.cli..")
        .whereLayer("kernel")
        .mayNotAccessAnyLayer()
        .whereLayer("sql")
        .mayOnlyAccessLayers("kernel")
        .whereLayer("formats")
        .mayOnlyAccessLayers("kernel")
        .whereLayer("s3")
        .mayOnlyAccessLayers("formats")
        .whereLayer("s3")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("delta")
        .mayOnlyAccessLayers("kernel", "sql", "formats")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
  }

  @Test
  void theKernelDoesNoFileInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage(KERNEL)
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.nio\\.file\\..*|java\\.(io|nio\\.channels)\\.\\w*File\\w*")
        .check(CLASSES);
  }

  @Test
  void theVectorApiStaysInOnePackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sluice.internal.simd")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.incubator.vector..")
        .check(CLASSES);
  }
}
