package dev.sluice.s3server;

import java.io.OutputStream;
import java.net.URI;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;

/** The server's own JVM. It prints its port, and ends when its standard input does. */
final class ServerMain {
  private ServerMain() {}

  static void main() throws Exception {
    var store = new TransientNio2BlobStore();
    store.createContainer(S3Server.BUCKET);
    S3Proxy proxy =
        S3Proxy.builder()
            .blobStore(store)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, S3Server.ACCESS_KEY, S3Server.SECRET_KEY)
            .build();
    proxy.start();
    System.out.println(proxy.getPort());
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }
}
