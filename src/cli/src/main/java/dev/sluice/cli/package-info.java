/** The {@code sluice} command: its subcommands, options, errors and exit codes. */
@NullMarked
package dev.sluice.cli;

import org.jspecify.annotations.NullMarked;
