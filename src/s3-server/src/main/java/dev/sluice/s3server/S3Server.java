package dev.sluice.s3server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * S3Proxy on loopback, with fixed keys and one bucket in memory. It runs in a JVM of its own, so
 * that its libraries meet none of the tests', and ends with the JVM that started it.
 */
public final class S3Server {
  /** The bucket, which starts empty. */
  public static final String BUCKET = "sluice";

  /** The only access key that the server knows. */
  public static final String ACCESS_KEY = "test-access-key";

  /** Its secret. */
  public static final String SECRET_KEY = "test-secret-key";

  private static final String REGION = "us-east-1";
  private static final String NO_FILE = "/dev/null";

  private static @Nullable S3Server shared;

  /** Held so that its standard input stays open. */
  private final Process process;

  private final Relay relay;

  private S3Server() throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath(),
                "dev.sluice.s3server.ServerMain")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    relay = new Relay(port());
  }

  private int port() throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("the S3 server did not start");
    }
    return Integer.parseInt(line);
  }

  private static String classPath() throws IOException {
    try (InputStream jars = S3Server.class.getResourceAsStream("/s3proxy.classpath")) {
      String own = S3Server.class.getProtectionDomain().getCodeSource().getLocation().toString();
      return Path.of(URI.create(own))
          + File.pathSeparator
          + new String(Objects.requireNonNull(jars).readAllBytes(), UTF_8).strip();
    }
  }

  /** This JVM's server. The first call starts it, and points the AWS SDK's settings at it. */
  public static synchronized S3Server shared() {
    if (shared == null) {
      try {
        shared = new S3Server();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      System.getProperties().putAll(shared.properties());
    }
    return shared;
  }

  /** Where it listens. */
  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + relay.port());
  }

  /** The connection to it. */
  public Relay relay() {
    return relay;
  }

  /** A path such as {@code s3://sluice/1f3a…} that no other test uses. */
  public String newFolder() {
    return "s3://" + BUCKET + "/" + UUID.randomUUID();
  }

  /** What points another process at this server, and at nothing else. */
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL", endpoint().toString(),
        "AWS_ENDPOINT_URL_S3", endpoint().toString(),
        "AWS_ACCESS_KEY_ID", ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY", SECRET_KEY,
        "AWS_REGION", REGION,
        "AWS_EC2_METADATA_DISABLED", "true",
        "AWS_CONFIG_FILE", NO_FILE,
        "AWS_SHARED_CREDENTIALS_FILE", NO_FILE);
  }

  private Map<String, String> properties() {
    return Map.of(
        "aws.endpointUrl", endpoint().toString(),
        "aws.endpointUrlS3", endpoint().toString(),
        "aws.accessKeyId", ACCESS_KEY,
        "aws.secretAccessKey", SECRET_KEY,
        "aws.region", REGION,
        "aws.disableEc2Metadata", "true",
        "aws.configFile", NO_FILE,
        "aws.sharedCredentialsFile", NO_FILE);
  }
}
