/** What the text formats share: cutting input into blocks, and the rules that type a cell. */
@NullMarked
package dev.sluice.formats.text;

import org.jspecify.annotations.NullMarked;
