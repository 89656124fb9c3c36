/** Times the command from file to file, as whole processes. */
@NullMarked
package dev.sluice.bench.command;

import org.jspecify.annotations.NullMarked;
