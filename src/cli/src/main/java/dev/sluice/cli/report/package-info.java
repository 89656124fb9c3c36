/** The HTML page that tells why rows were removed. */
@NullMarked
package dev.sluice.cli.report;

import org.jspecify.annotations.NullMarked;
