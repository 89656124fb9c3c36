package dev.sluice.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Test;

/** Holds the number reader against the JDK's, on random text that is often a number. */
class NumberTextTest {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");
  private static final Pattern INTEGER = Pattern.compile("-?(0|[1-9]\\d*)|\\+(0|[1-9]\\d{0,5})");

  private static String randomText(Random random) {
    StringBuilder text = new StringBuilder();
    for (int length = 1 + random.nextInt(24); length > 0; length--) {
      String choices = random.nextInt(12) == 0 ? "...-+e/:é" : "0123456789";
      text.append(choices.charAt(random.nextInt(choices.length())));
    }
    return text.toString();
  }

  @Test
  void readsWhatTheJdkReads() {
    Random random = new Random(1);
    NumberText number = new NumberText();
    ValueParser integers = new ValueParser("x", Reading.of(new ArrowType.Int(64, true)));
    for (int i = 0; i < 50_000; i++) {
      String text = randomText(random);
      // Digits on both sides show a read past the cell.
      byte[] bytes = ("7" + text + "77777777").getBytes(UTF_8);
      int end = bytes.length - 8;
      boolean valid = NUMBER.matcher(text).matches();
      assertThat(number.read(bytes, 1, end)).as(text).isEqualTo(valid);
      if (valid) {
        assertThat(Double.valueOf(number.toDouble())).as(text).isEqualTo(Double.valueOf(text));
        assertThat(number.toDecimal()).as(text).isEqualTo(new BigDecimal(text));
      }
      boolean isLong =
          INTEGER.matcher(text).matches() && new BigInteger(text).bitLength() < Long.SIZE;
      assertThat(integers.parse(bytes, 1, end)).as(text).isEqualTo(isLong);
      if (isLong) {
        assertThat(integers.value()).as(text).isEqualTo(Long.parseLong(text));
      }
    }
  }
}
