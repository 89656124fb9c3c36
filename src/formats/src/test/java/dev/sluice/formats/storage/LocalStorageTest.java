package dev.sluice.formats.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest {
  @TempDir Path folder;

  private static OutputFile draft(Path target, String text) throws IOException {
    OutputFile file = Storage.local().create(target.toString());
    file.channel().write(ByteBuffer.wrap(text.getBytes(UTF_8)));
    return file;
  }

  private long fileCount() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.count();
    }
  }

  @Test
  void replacesAFileThroughItsLinkAndKeepsItsPermissions() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), file);
    try (OutputFile output = draft(link, "new")) {
      assertThat(file).hasContent("old");
      output.publish();
    }
    assertThat(link).isSymbolicLink().hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-rw----");
    assertThat(fileCount()).isEqualTo(2);
  }

  /** Starts to replace a file, says so, and waits to be ended. */
  static final class Interrupted {
    private Interrupted() {}

    static void main(String[] args) throws IOException, InterruptedException {
      try (OutputFile _ = draft(Path.of(args[0]), "new")) {
        System.out.println("writing");
        Thread.sleep(60_000);
      }
    }
  }

  @Test
  void aSignalLeavesTheOldFileAndNoDraft() throws IOException, InterruptedException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    String java = ProcessHandle.current().info().command().orElseThrow();
    Process process =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                Interrupted.class.getName(),
                file.toString())
            .start();
    assertThat(process.inputReader().readLine()).isEqualTo("writing");
    assertThat(fileCount()).isEqualTo(2);
    process.destroy();
    process.waitFor();
    assertThat(file).hasContent("old");
    assertThat(fileCount()).isEqualTo(1);
  }

  @Test
  void holdsBackMoreThanFitsInMemory() throws IOException {
    byte[] bytes = new byte[9 << 20];
    new Random(1).nextBytes(bytes);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (OutputFile held = OutputFile.held(out)) {
      held.channel().write(ByteBuffer.wrap(bytes, 0, 100));
      held.channel().write(ByteBuffer.wrap(bytes, 100, bytes.length - 101));
      held.channel().write(ByteBuffer.wrap(bytes, bytes.length - 1, 1));
      assertThat(out.size()).isZero();
      held.publish();
    }
    assertThat(Arrays.equals(out.toByteArray(), bytes)).isTrue();
  }

  @Test
  void readsAStreamAgainAndAtAnyPosition() throws IOException {
    InputFile file =
        InputFile.spooled("pipe", new ByteArrayInputStream("0123456789".getBytes(UTF_8)));
    try (InputStream first = file.stream()) {
      assertThat(first.readNBytes(3)).asString(UTF_8).isEqualTo("012");
    }
    ByteBuffer range = ByteBuffer.allocate(4);
    file.read(5, range);
    assertThat(range.array()).asString(UTF_8).isEqualTo("5678");
    assertThatThrownBy(() -> file.read(7, range.clear())).isInstanceOf(EOFException.class);
    assertThat(file.lastStream()).hasContent("0123456789");
  }
}
