/** What a pipeline is to do and what came of it, whichever engine runs it. */
@NullMarked
package dev.sluice.pipeline;

import org.jspecify.annotations.NullMarked;
