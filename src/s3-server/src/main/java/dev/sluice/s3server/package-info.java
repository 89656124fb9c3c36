/** An S3 server on loopback, for tests. */
@NullMarked
package dev.sluice.s3server;

import org.jspecify.annotations.NullMarked;
