/** Reads values from text as people and programs spell them. */
@NullMarked
package dev.sluice.internal.text;

import org.jspecify.annotations.NullMarked;
