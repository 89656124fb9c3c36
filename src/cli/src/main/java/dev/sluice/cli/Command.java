package dev.sluice.cli;

import java.io.IOException;

/** One of the subcommands of {@code sluice}. */
interface Command {
  Usage usage();

  /** Does the work. {@link Failures} turns whatever it throws into a message and an exit code. */
  void run(Arguments arguments, Streams streams) throws IOException;
}
