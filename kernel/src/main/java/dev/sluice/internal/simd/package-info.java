/** All use of the Vector API. Each loop has a scalar twin beside its caller. */
@NullMarked
package dev.sluice.internal.simd;

import org.jspecify.annotations.NullMarked;
