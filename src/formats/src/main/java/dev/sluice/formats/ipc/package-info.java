/** Arrow IPC files and streams, in and out. Files are mapped, and their batches are not copied. */
@NullMarked
package dev.sluice.formats.ipc;

import org.jspecify.annotations.NullMarked;
