package dev.sluice.formats.job;

import java.util.List;
import java.util.Map;

/**
 * What helps to understand one step's counts.
 *
 * @param testedColumns the names of the columns that the step reads
 * @param heldValues a few values of each of them, if the step removed every row that reached it
 * @param returnedWithout how many more rows would be kept without this step, if that was asked for
 * @param removed the first rows that it removed, if they were asked for
 */
public record StepDetail(
    List<String> testedColumns,
    Map<String, List<String>> heldValues,
    long returnedWithout,
    Rows removed) {}
