package dev.sluice.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.s3server.S3Server;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTest extends ServerTestBase {
  private InputFile find(String path) throws IOException {
    return storage.find(path).orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 65_535, 65_536, 65_537, 4 * MB + 1})
  void anyRangeHasTheObjectsBytes(int size) throws IOException {
    byte[] bytes = noise(size);
    InputFile file = find(put("a", bytes));
    Random random = new Random(size);
    for (int i = 0; i < 50; i++) {
      int from = random.nextInt(size + 1);
      byte[] range = new byte[random.nextInt(Math.min(size - from, 1 << random.nextInt(21)) + 1)];
      file.prefetch(random.nextLong(-9, 2L * size + 1), random.nextInt(-9, 200_000));
      file.read(from, ByteBuffer.wrap(range));
      assertThat(range).isEqualTo(Arrays.copyOfRange(bytes, from, from + range.length));
    }
    assertThat(content(file)).isEqualTo(bytes);
    assertThatThrownBy(() -> file.read(size, ByteBuffer.allocate(1)))
        .isInstanceOf(EOFException.class);
  }

  @Test
  void aStreamTakesFewRequestsAndFetchesEachByteOnce() throws IOException {
    byte[] bytes = noise(24 * MB);
    InputFile file = find(put("a", bytes));
    RELAY.reset();
    assertThat(content(file)).isEqualTo(bytes);
    assertThat(requests("GET")).isLessThan(20);
    assertThat(RELAY.replyBytes()).isLessThan(bytes.length + 20_000);
  }

  @Test
  void theStartOfAStreamFetchesLittle() throws IOException {
    InputFile file = find(put("a", noise(8 * MB)));
    RELAY.reset();
    try (InputStream bytes = file.stream()) {
      assertThat(bytes.readNBytes(100_000)).hasSize(100_000);
    }
    assertThat(RELAY.replyBytes()).isLessThan(MB);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30_000})
  void readingOutlastsDroppedConnections(int afterBytes) throws IOException {
    byte[] bytes = noise(3 * MB);
    String path = put("a", bytes);
    RELAY.dropRequests("HEAD", 1);
    RELAY.dropReplies("GET", 2, afterBytes);
    assertThat(content(find(path))).isEqualTo(bytes);
  }

  @Test
  void aReplyThatBreaksOffAnywhereIsNeverTakenForAWholeOne() throws IOException {
    String path = put("a", "text");
    for (int afterBytes = 1; afterBytes < 700; afterBytes += 29) {
      RELAY.reset();
      RELAY.dropReplies("list-type", 1, afterBytes);
      RELAY.dropReplies("GET [^?]*$", 1, afterBytes);
      RELAY.dropReplies("HEAD", 1, afterBytes);
      Storage cold = new S3Storage(SDK);
      assertThat(cold.list(folder, 1)).hasSize(1);
      assertThat(content(cold.find(path).orElseThrow())).asString().isEqualTo("text");
    }
  }

  @Test
  void aConnectionThatKeepsDroppingIsOneLineAndIsNotRemembered() throws IOException {
    byte[] bytes = noise(50_000);
    InputFile file = find(put("a", bytes));
    RELAY.dropReplies("GET", Integer.MAX_VALUE, 2000);
    assertThatThrownBy(() -> content(file))
        .hasMessageStartingWith(path("a") + ": the connection to S3 failed: ")
        .hasMessageNotContaining("\n");
    RELAY.reset();
    assertThat(content(file)).isEqualTo(bytes);
  }

  @Test
  void anObjectThatChangesUnderAReaderIsAnError() throws IOException {
    InputFile file = find(put("a", noise(MB)));
    try (InputStream bytes = file.stream()) {
      assertThat(bytes.read()).isNotNegative();
      put("a", new byte[MB]);
      assertThatThrownBy(() -> bytes.transferTo(OutputStream.nullOutputStream()))
          .hasMessage(path("a") + ": it changed while it was being read; run again");
    }
    assertThat(content(find(path("a")))).as("no old block is reused").isEqualTo(new byte[MB]);
  }

  @Test
  void anObjectThatIsGoneOrHasAnotherSizeIsAnError() throws IOException {
    InputFile file = find(put("a", "12345"));
    InputFile shorter = storage.assume(path("a"), 4, Instant.EPOCH).orElseThrow();
    assertThatThrownBy(() -> content(shorter)).hasMessageContaining("the size that was recorded");
    storage.delete(path("a"));
    assertThatThrownBy(() -> content(file)).hasMessage(path("a") + ": it was listed, but is gone");
  }

  @Test
  void foldersArePrefixes() throws IOException {
    put("day/a.csv", "1");
    put("day/deep/b.csv", "1");
    put("day/deep/er/c.csv", "1");
    put("day/empty/", "");
    put("day2/d.csv", "1");
    assertThat(storage.isFolder(path("day"))).isTrue();
    assertThat(storage.isFolder(path("day/empty"))).isTrue();
    assertThat(storage.isFolder(path("da"))).isFalse();
    assertThat(storage.isFolder(path("day/a.csv"))).isFalse();
    assertThat(storage.isFolder("s3://" + S3Server.BUCKET)).isTrue();
    assertThat(storage.find(path("day/"))).isEmpty();
    assertThat(storage.find(path("none"))).isEmpty();
    assertThat(storage.list(path("day"), 1))
        .map(InputFile::name)
        .containsExactly(path("day/a.csv"));
    assertThat(storage.list(path("day/"), 2))
        .map(InputFile::name)
        .containsExactly(path("day/a.csv"), path("day/deep/b.csv"));
    assertThat(storage.list(path("day"), Integer.MAX_VALUE)).hasSize(3);
    assertThat(storage.list(path("day"), 1).getFirst().modified())
        .isEqualTo(find(path("day/a.csv")).modified());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a b+c",
        "100%25 & <x>",
        "?versionId=1#top",
        "Größe 数据 🙂",
        "*[a]{b}",
        "it's \"q\";="
      })
  void keysStayText(String name) throws IOException {
    try (var out = storage.create(path(name + "/" + name))) {
      out.channel().write(UTF_8.encode(name));
      out.publish();
    }
    assertThat(keys()).containsExactly(key(name + "/" + name));
    InputFile listed = storage.list(path(name), 1).getFirst();
    assertThat(listed.name()).isEqualTo(path(name + "/" + name));
    assertThat(content(listed)).asString(UTF_8).isEqualTo(name);
  }
}
