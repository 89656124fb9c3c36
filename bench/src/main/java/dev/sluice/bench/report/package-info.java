/** Turns measurements into ratios, verdicts, tables and a chart. */
@NullMarked
package dev.sluice.bench.report;

import org.jspecify.annotations.NullMarked;
