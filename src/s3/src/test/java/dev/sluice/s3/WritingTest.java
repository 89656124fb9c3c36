package dev.sluice.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.formats.storage.OutputFile;
import dev.sluice.formats.storage.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritingTest extends ServerTestBase {
  private static final int PART = 8 * MB;

  /** The request that makes an object: a plain put, or the end of a multipart upload. */
  private static final String COMMIT = "^PUT [^?]*$|^POST .*uploadId";

  private static void publish(OutputFile file, byte[] bytes) throws IOException {
    try (file) {
      file.channel().write(ByteBuffer.wrap(bytes));
      file.publish();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, PART, 2 * PART + 1})
  void anObjectAppearsOnlyWhenItIsPublished(int size) throws IOException {
    put("a", "old");
    byte[] bytes = noise(size);
    try (OutputFile file = storage.create(path("a"))) {
      for (int at = 0; at < size; at += 999_999) {
        file.channel().write(ByteBuffer.wrap(bytes, at, Math.min(999_999, size - at)));
      }
      file.finish();
      assertThat(get("a")).asString().isEqualTo("old");
      file.publish();
    }
    assertThat(get("a")).isEqualTo(bytes);
  }

  @Test
  void anUnpublishedObjectLeavesNothing() throws IOException {
    try (OutputFile replacing = storage.create(path("a"));
        OutputFile fresh = storage.createNew(path("b"))) {
      replacing.channel().write(ByteBuffer.allocate(10));
      fresh.channel().write(ByteBuffer.allocate(PART + 1));
    }
    assertThat(keys()).isEmpty();
  }

  @Test
  void writingOutlastsDroppedConnections() throws IOException {
    RELAY.dropRequests("partNumber=1", 1);
    RELAY.dropReplies("partNumber=2", 2, 0);
    RELAY.dropReplies(COMMIT, 1, 0);
    byte[] bytes = noise(PART + 9);
    publish(storage.create(path("a")), bytes);
    assertThat(get("a")).isEqualTo(bytes);
  }

  @Test
  void aPartThatNeverArrivesKeepsTheOldObject() {
    put("a", "old");
    RELAY.dropRequests("partNumber=2", Integer.MAX_VALUE);
    assertThatThrownBy(() -> publish(storage.create(path("a")), noise(PART + 9)))
        .hasMessageStartingWith(path("a") + ": the connection to S3 failed");
    assertThat(get("a")).asString().isEqualTo("old");
  }

  @Test
  void ofManyWritersOneWins() {
    List<Integer> winners =
        IntStream.rangeClosed(1, 8).parallel().filter(this::wins).boxed().toList();
    assertThat(winners).hasSize(1);
    assertThat(get("a")).isEqualTo(noise(winners.getFirst()));
  }

  private boolean wins(int writer) {
    try {
      publish(storage.createNew(path("a")), noise(writer));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {9, PART + 9})
  void aLostReplyIsNoLostRace(int size) throws IOException {
    RELAY.dropReplies(COMMIT, 1, 0);
    RELAY.answer("^POST .*uploadId", 1, 404, error("NoSuchUpload", "It may have been completed."));
    RELAY.dropReplies("^GET", 1, 40);
    publish(storage.createNew(path("a")), noise(size));
    assertThat(requests("^GET")).as("looks at whose the object is").isEqualTo(2);
    assertThat(get("a")).isEqualTo(noise(size));
  }

  @ParameterizedTest
  @ValueSource(ints = {9, PART + 9})
  void aRivalWithTheSameBytesIsStillARival(int size) throws IOException {
    publish(storage.createNew(path("a")), noise(size));
    RELAY.dropReplies(COMMIT, 1, 0);
    assertThatThrownBy(() -> publish(storage.createNew(path("a")), noise(size)))
        .isInstanceOf(FileAlreadyExistsException.class);
  }

  @Test
  void anOutcomeThatCannotBeLearnedIsNoLostRace() {
    RELAY.dropReplies(COMMIT, 1, 0);
    RELAY.dropRequests("^GET", Integer.MAX_VALUE);
    assertThatThrownBy(() -> publish(storage.createNew(path("a")), noise(9)))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("it is unknown whether this was written");
  }

  @Test
  void aWriteThatMeetsAnotherUnderWayIsTriedAgain() throws IOException {
    RELAY.answer(COMMIT, 1, 409, error("ConditionalRequestConflict", "Try again."));
    publish(storage.createNew(path("a")), noise(9));
    assertThat(get("a")).isEqualTo(noise(9));
  }

  @Test
  void aServerThatIgnoresConditionsIsRefused() {
    RELAY.answer(COMMIT, 2, 200, "");
    assertThatThrownBy(() -> publish(storage.createNew(path("a")), noise(9)))
        .hasMessageContaining("the server ignores If-None-Match");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConflictOnCompletingStartsANewUpload(boolean exclusive) throws IOException {
    RELAY.answer(COMMIT, 1, 409, error("ConditionalRequestConflict", "Try again."));
    byte[] bytes = noise(PART + 9);
    publish(exclusive ? storage.createNew(path("a")) : storage.create(path("a")), bytes);

    assertThat(RELAY.requests())
        .filteredOn(request -> request.matches("POST .*uploadId.*"))
        .hasSize(2)
        .doesNotHaveDuplicates();
    assertThat(get("a")).isEqualTo(bytes);
  }
}
