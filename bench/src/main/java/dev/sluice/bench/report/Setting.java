package dev.sluice.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import dev.sluice.bench.engine.Engine;
import dev.sluice.bench.engine.Measurement;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The hardware and versions behind a report. */
final class Setting {
  private Setting() {}

  static String describe(List<Measurement> measurements, Results results) {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    var text = new StringBuilder();
    text.append(
        "- Machine: %s, %d cores, %d GiB; %s %s; transparent huge pages: %s\n"
            .formatted(
                processor(),
                system.getAvailableProcessors(),
                Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
                system.getName(),
                system.getVersion(),
                hugePages()));
    text.append("- Java: %s %s\n".formatted(System.getProperty("java.vendor"), Runtime.version()));
    for (Engine engine : Engine.values()) {
      List<Measurement> own = measurements.stream().filter(m -> m.engine() == engine).toList();
      long saved = own.stream().filter(m -> !results.isFromThisRun(m)).count();
      if (!own.isEmpty()) {
        text.append("- " + engine.title() + ": ")
            .append(
                own.stream()
                    .map(Measurement::version)
                    .filter(v -> !v.isEmpty())
                    .distinct()
                    .collect(joining("; ")))
            .append(
                saved == 0
                    ? ""
                    : " (%d of %d times from earlier runs)".formatted(saved, own.size()))
            .append('\n');
      }
    }
    return text.toString();
  }

  static String processor() {
    String architecture = System.getProperty("os.arch");
    var lscpu = new ProcessBuilder("lscpu");
    lscpu.environment().put("LC_ALL", "C");
    try (BufferedReader output = lscpu.start().inputReader(UTF_8)) {
      return output
          .lines()
          .filter(line -> line.startsWith("Model name:"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip() + " (" + architecture + ")")
          .findFirst()
          .orElse(architecture);
    } catch (IOException _) {
      return architecture;
    }
  }

  private static String hugePages() {
    try {
      return Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
          .replaceAll("(?s).*\\[(.*)].*", "$1");
    } catch (IOException _) {
      return "none";
    }
  }
}
