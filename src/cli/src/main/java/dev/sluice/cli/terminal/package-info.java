/** What the command draws for a person: bars, tables and progress, with all data escaped. */
@NullMarked
package dev.sluice.cli.terminal;

import org.jspecify.annotations.NullMarked;
