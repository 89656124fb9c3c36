package dev.sluice.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.formats.input.FileList;
import dev.sluice.formats.storage.Storage;
import dev.sluice.s3server.S3Server;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.services.s3.S3Client;

class FailureTest extends ServerTestBase {
  private void assertRefused(AwsCredentialsProvider keys, String reason) {
    try (S3Client client =
        S3Client.builder().endpointOverride(SERVER.endpoint()).credentialsProvider(keys).build()) {
      assertThatThrownBy(() -> new FileList(new S3Storage(client), true).expand(path("a.csv")))
          .hasMessageStartingWith(path("a.csv") + ": " + reason)
          .hasNoCause();
    }
  }

  @Test
  void badCredentialsAreNamed() {
    put("a.csv", "a");
    assertRefused(
        () -> AwsBasicCredentials.create(S3Server.ACCESS_KEY, "wrong"), "the secret key is wrong");
    assertRefused(
        () -> AwsBasicCredentials.create("stranger", S3Server.SECRET_KEY),
        "the server does not know the access key");
    assertRefused(
        AnonymousCredentialsProvider.create(), "access denied, and no valid AWS credentials");
  }

  @Test
  void aMissingBucketIsNamed() {
    assertThatThrownBy(() -> storage.isFolder("s3://absent/a"))
        .hasMessage("s3://absent/: there is no such bucket");
    assertThatThrownBy(() -> storage.create("s3://absent/a"))
        .hasMessage("s3://absent/a: there is no such bucket");
  }

  @Test
  void anObjectCanBeReadWithoutTheRightToList() throws IOException {
    put("a.csv", "a");
    RELAY.answer("list-type", 2, 403, error("AccessDenied", "Access Denied"));
    assertThat(new FileList(storage, true).expand(path("a.csv"))).hasSize(1);
    assertThatThrownBy(() -> storage.isFolder(folder)).hasMessageContaining("AccessDenied");
  }

  @Test
  void noSecretReachesAMessage() {
    String echo = "Bad header:\n " + S3Server.ACCESS_KEY + "/" + S3Server.SECRET_KEY;
    RELAY.answer("GET", 1, 400, error("InvalidArgument", echo));
    assertThatThrownBy(() -> storage.list(folder, 1))
        .hasMessage(folder + ": the server answered InvalidArgument: Bad header: ***/***");
    assertThatThrownBy(() -> Storage.anywhere().find("s3://key:hush@sluice/a.csv"))
        .hasMessageContaining("s3://BUCKET/KEY")
        .hasMessageNotContaining("hush");
  }

  @Test
  void aBusyServerIsAskedAgain() throws IOException {
    put("a.csv", "a");
    RELAY.answer("GET", 1, 503, error("SlowDown", "Please reduce your request rate."));
    assertThat(storage.list(folder, 1)).hasSize(1);
  }
}
