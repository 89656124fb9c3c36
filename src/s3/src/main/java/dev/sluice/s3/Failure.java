package dev.sluice.s3;

import dev.sluice.formats.storage.StorageException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * A request that failed, in one line that holds no secret. The SDK's exception is not kept as the
 * cause, since its text may repeat what the server was sent.
 */
final class Failure extends Exception {
  static final int NO_ANSWER = 0;
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;
  static final int PRECONDITION_FAILED = 412;
  static final int RANGE_NOT_SATISFIABLE = 416;

  static final String ACCESS_DENIED = "AccessDenied";
  static final String NO_SUCH_BUCKET = "NoSuchBucket";

  private static final long serialVersionUID = 1;
  private static final String HIDDEN = "***";

  private final int status;
  private final String code;

  private Failure(int status, String code, String reason) {
    super(reason);
    this.status = status;
    this.code = code;
  }

  /** The client is null if the failure was to make one. */
  static Failure of(Throwable cause, @Nullable S3Client client) {
    List<String> secrets = client == null ? List.of() : secrets(client);
    if (cause instanceof AwsServiceException answer) {
      String code = details(answer).map(AwsErrorDetails::errorCode).orElse("");
      String said = details(answer).map(AwsErrorDetails::errorMessage).orElse("");
      int status = answer.statusCode();
      return new Failure(
          status, code, refusal(status, code, printable(said, secrets), !secrets.isEmpty()));
    }
    Throwable root = deepest(cause);
    String said =
        printable(
            Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()),
            secrets);
    return new Failure(
        NO_ANSWER,
        "",
        client == null ? "the AWS settings are not valid: " + said : silence(root, said));
  }

  private static String refusal(int status, String code, String said, boolean signed) {
    if (status == FORBIDDEN && !signed) {
      return "access denied, and no valid AWS credentials were found. Set AWS_PROFILE, or"
          + " AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in again";
    }
    return switch (code) {
      case NO_SUCH_BUCKET -> "there is no such bucket";
      case "InvalidAccessKeyId" ->
          "the server does not know the access key; check AWS_ACCESS_KEY_ID";
      case "SignatureDoesNotMatch" -> "the secret key is wrong; check AWS_SECRET_ACCESS_KEY";
      case "ExpiredToken" -> "the AWS credentials have expired; sign in again";
      // The answer to a HEAD has no body, and so no code.
      case "" ->
          status == FORBIDDEN
              ? "access denied; check the AWS credentials and their permissions"
              : "the server answered with HTTP status " + status;
      default -> "the server answered " + code + (said.isBlank() ? "" : ": " + said);
    };
  }

  private static Optional<AwsErrorDetails> details(AwsServiceException answer) {
    return Optional.ofNullable(answer.awsErrorDetails());
  }

  private static String silence(Throwable cause, String said) {
    return switch (cause) {
      case UnknownHostException _ ->
          "cannot find the host " + said + "; check the network, AWS_REGION and AWS_ENDPOINT_URL";
      case IOException _, CutOff _ -> "the connection to S3 failed: " + said;
      default -> "the request to S3 failed: " + said;
    };
  }

  private static Throwable deepest(Throwable failure) {
    return failure.getCause() == null ? failure : deepest(failure.getCause());
  }

  /** The keys that requests are signed with, or none if they are anonymous. */
  private static List<String> secrets(S3Client client) {
    AwsCredentialsIdentity keys;
    try {
      keys = client.serviceClientConfiguration().credentialsProvider().resolveIdentity().join();
    } catch (RuntimeException _) {
      return List.of();
    }
    List<String> secrets = new ArrayList<>();
    if (keys instanceof AwsSessionCredentialsIdentity session) {
      secrets.add(session.sessionToken());
    }
    if (keys.secretAccessKey() != null) {
      secrets.addAll(List.of(keys.secretAccessKey(), keys.accessKeyId()));
    }
    return secrets;
  }

  private static String printable(String reason, List<String> secrets) {
    String text = reason.replaceAll("(?<=//)\\S*@", HIDDEN + "@");
    for (String secret : secrets) {
      text = text.replace(secret, HIDDEN);
    }
    return text.replaceAll("\\s+", " ").strip();
  }

  /** The HTTP status, or {@link #NO_ANSWER}. */
  int status() {
    return status;
  }

  /** S3's name for the error, or the empty string. */
  String code() {
    return code;
  }

  StorageException at(Location location) {
    return new StorageException(location.toString(), String.valueOf(getMessage()));
  }
}
