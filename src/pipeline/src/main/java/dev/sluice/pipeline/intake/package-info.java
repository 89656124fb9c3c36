/** What each table has taken in, and so what it still lacks, for any engine. */
@NullMarked
package dev.sluice.pipeline.intake;

import org.jspecify.annotations.NullMarked;
