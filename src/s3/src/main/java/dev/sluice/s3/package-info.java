/** Amazon S3, and servers that speak its protocol, as a storage. */
@NullMarked
package dev.sluice.s3;

import org.jspecify.annotations.NullMarked;
