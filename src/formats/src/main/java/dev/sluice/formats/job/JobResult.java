package dev.sluice.formats.job;

import dev.sluice.Waterfall;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link FilterJob} found.
 *
 * @param schema of the kept rows
 * @param notes on how the input and the steps were read, for the user
 * @param missPlace the file and line or row of the waterfall's key miss, if it has one
 * @param preview the first kept rows, if they were asked for
 * @param steps one for each of the waterfall's
 */
public record JobResult(
    Waterfall waterfall,
    Schema schema,
    List<String> notes,
    @Nullable String missPlace,
    Rows preview,
    List<StepDetail> steps) {}
