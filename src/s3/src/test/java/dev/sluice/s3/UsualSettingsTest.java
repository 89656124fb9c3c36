package dev.sluice.s3;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import software.amazon.awssdk.regions.Region;

/** These only work out addresses, and make no request. */
class UsualSettingsTest {
  private static String address(String endpoint) {
    return UsualSettings.bucketInPathOfOtherServers()
        .resolveEndpoint(
            request -> request.bucket("lake").region(Region.EU_WEST_1).endpoint(endpoint))
        .join()
        .endpointUrl()
        .toUri()
        .toString();
  }

  @Test
  void theBucketGoesInThePathOfAnotherServer() {
    assertThat(address("http://localhost:9000")).isEqualTo("http://localhost:9000/lake");
  }

  @Test
  void theBucketGoesInTheHostOfAws() {
    assertThat(address(null)).isEqualTo("https://lake.s3.eu-west-1.amazonaws.com");
  }
}
