package dev.sluice.pipeline.intake;

import java.util.List;

/**
 * What one table lacks.
 *
 * @param replaces whether the table starts anew from these files, rather than adding their rows
 * @param rules the digest to record
 */
public record Backlog(Ledger ledger, boolean replaces, List<SourceFile> files, String rules) {}
