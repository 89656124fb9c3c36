package dev.sluice.internal.syntax;

/**
 * A value as it was typed.
 *
 * @param position where it starts in its step's text, or -1
 */
record Operand(String text, boolean quoted, int position) {}
