package dev.sluice.pipeline.run;

import dev.sluice.pipeline.Stage;

/**
 * What a run would do in one stage.
 *
 * @param text such as "add 2 files"
 * @param fails whether the text is an error that the stage would end with
 */
public record Forecast(Stage stage, String text, boolean fails) {}
