/** Times a case on Sluice, on each peer, and on the bare memory system. */
@NullMarked
package dev.sluice.bench.engine;

import org.jspecify.annotations.NullMarked;
