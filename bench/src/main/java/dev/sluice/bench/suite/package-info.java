/** The cases, declared once for every engine. */
@NullMarked
package dev.sluice.bench.suite;

import org.jspecify.annotations.NullMarked;
