package dev.sluice.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.formats.storage.InputFile;
import dev.sluice.formats.storage.Storage;
import dev.sluice.s3server.Relay;
import dev.sluice.s3server.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A folder of its own on the server, which the SDK fills and checks, and a cold storage. */
abstract class ServerTestBase {
  static final int MB = 1 << 20;
  static final S3Server SERVER = S3Server.shared();
  static final Relay RELAY = SERVER.relay();
  static final S3Client SDK = UsualSettings.client();

  final Storage storage = new S3Storage(SDK);
  final String folder = SERVER.newFolder();

  @BeforeEach
  void mendTheConnection() {
    RELAY.reset();
  }

  @AfterEach
  void noUploadIsLeftOpen() {
    RELAY.reset();
    assertThat(
            SDK.listMultipartUploads(all -> all.bucket(S3Server.BUCKET).prefix(key(""))).uploads())
        .isEmpty();
  }

  String path(String name) {
    return folder + "/" + name;
  }

  String key(String name) {
    return path(name).substring(("s3://" + S3Server.BUCKET + "/").length());
  }

  String put(String name, byte[] bytes) {
    SDK.putObject(put -> put.bucket(S3Server.BUCKET).key(key(name)), RequestBody.fromBytes(bytes));
    return path(name);
  }

  String put(String name, String text) {
    return put(name, text.getBytes(UTF_8));
  }

  byte[] get(String name) {
    return SDK.getObjectAsBytes(get -> get.bucket(S3Server.BUCKET).key(key(name))).asByteArray();
  }

  List<String> keys() {
    return SDK.listObjectsV2(all -> all.bucket(S3Server.BUCKET).prefix(key(""))).contents().stream()
        .map(S3Object::key)
        .toList();
  }

  static byte[] content(InputFile file) throws IOException {
    try (InputStream bytes = file.stream()) {
      return bytes.readAllBytes();
    }
  }

  static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  static long requests(String pattern) {
    return RELAY.requests().stream().filter(Pattern.compile(pattern).asPredicate()).count();
  }

  static String error(String code, String message) {
    return "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>";
  }
}
