/** Turns the text of where steps and column steps into conditions. */
@NullMarked
package dev.sluice.internal.syntax;

import org.jspecify.annotations.NullMarked;
