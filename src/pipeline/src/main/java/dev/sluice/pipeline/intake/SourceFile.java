package dev.sluice.pipeline.intake;

/**
 * A file of a stage's input.
 *
 * @param path relative to the source folder, or as the source table's log has it
 * @param modified in milliseconds since 1970
 * @param check from a folder, the CRC-32C of its bytes once it has been taken in; from a table, the
 *     id of its deletion vector; else empty
 */
public record SourceFile(String path, long size, long modified, String check) {}
