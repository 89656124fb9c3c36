package dev.sluice.formats.json;

import com.fasterxml.jackson.core.JacksonException;
import java.util.regex.Pattern;

/** Words Jackson's errors for the person who wrote the file. */
public final class JsonErrors {
  private static final Pattern FOR_PROGRAMMERS =
      Pattern.compile(
          "(?s)( \\((for|start marker|from|consider|not recognized) |: (enable|maybe|failed to tokenize) |, from `| `).*");

  private JsonErrors() {}

  /** What is wrong, without Jackson's advice to programmers and without its own places. */
  public static String reason(JacksonException error) {
    String reason = FOR_PROGRAMMERS.matcher(error.getOriginalMessage()).replaceFirst("");
    return reason.matches(".* allowed \\(\\d+") ? reason + ")" : reason;
  }
}
