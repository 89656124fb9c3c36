package dev.sluice.s3;

import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;

/** A client that takes its credentials, region and endpoint from where the AWS tools do. */
final class UsualSettings {
  private UsualSettings() {}

  static S3Client client() {
    return S3Client.builder()
        .httpClientBuilder(Apache5HttpClient.builder())
        .credentialsProvider(credentials())
        .region(region())
        .crossRegionAccessEnabled(true)
        .endpointProvider(bucketInPathOfOtherServers())
        .build();
  }

  /** Public buckets need none. */
  private static AwsCredentialsProvider credentials() {
    var usual = DefaultCredentialsProvider.builder().build();
    try {
      var _ = usual.resolveCredentials();
      return usual;
    } catch (SdkClientException _) {
      usual.close();
      return AnonymousCredentialsProvider.create();
    }
  }

  /** Any region will do at first, as S3 answers with the bucket's own. */
  private static Region region() {
    try {
      return new DefaultAwsRegionProviderChain().getRegion();
    } catch (SdkClientException _) {
      return Region.US_EAST_1;
    }
  }

  /** A server of one's own seldom has a host name for each bucket. */
  static S3EndpointProvider bucketInPathOfOtherServers() {
    S3EndpointProvider usual = S3EndpointProvider.defaultProvider();
    return request ->
        usual.resolveEndpoint(
            request.endpoint() == null ? request : request.copy(own -> own.forcePathStyle(true)));
  }
}
