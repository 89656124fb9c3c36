package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BIGINT;
import static dev.sluice.internal.expression.Type.BINARY;
import static dev.sluice.internal.expression.Type.INT;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.Kernel;
import dev.sluice.internal.expression.Traits;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.Digests;
import dev.sluice.internal.function.Hex;
import dev.sluice.internal.function.MimeBase64;
import dev.sluice.sql.pattern.JsonPath;
import java.util.List;

/** Hashes, text encodings of bytes, and JSON. */
final class EncodingFunctions {
  private static final Traits DIGEST = Traits.total(100);
  private static final Traits JSON = Traits.total(200);

  private EncodingFunctions() {}

  static void define(Functions f) {
    f.add("md5(bytes)", c -> digest(c, "MD5"));
    f.add("sha1/sha(bytes)", c -> digest(c, "SHA-1"));
    f.add(
        "sha2(bytes, bits)",
        c -> c.strictEach(STRING, DIGEST, Digests::sha2, c.arg(0, BINARY), c.arg(1, INT)));
    f.add(
        "crc32(bytes)",
        c -> c.strictEach(BIGINT, Traits.total(15), Digests::crc32, c.arg(0, BINARY)));
    f.add("hex(value)", EncodingFunctions::hex);
    f.add("unhex(text)", BINARY, List.of(STRING), Hex.TO_BYTES);
    f.add("base64(bytes)", c -> c.strictEach(STRING, MimeBase64::new, c.arg(0, BINARY)));
    f.add("unbase64(text)", BINARY, List.of(STRING), MimeBase64.DECODE);
    f.add("get_json_object(json, path)", EncodingFunctions::jsonObject);
  }

  private static Expr digest(Call c, String algorithm) {
    return c.strictEach(STRING, DIGEST, () -> Digests.of(algorithm), c.arg(0, BINARY));
  }

  private static Expr hex(Call c) {
    Expr value = c.arg(0, BIGINT, BINARY, STRING);
    return c.strict(STRING, value.type().equals(BIGINT) ? Hex.OF_LONG : Hex.OF_BYTES, value);
  }

  /** Spark computes the path even where the JSON is NULL, so it may fail there. */
  private static Expr jsonObject(Call c) {
    Expr json = c.arg(0, Type.Kind.STRING);
    Expr path = c.arg(1, Type.Kind.STRING);
    if (path instanceof Expr.Constant known && known.isPresent()) {
      String text = known.value().string(0);
      return c.strictEach(
          STRING, JSON, () -> Kernel.perRow(new JsonPath(text)::extract), json, path);
    }
    json = c.seeingNulls(STRING, (in, out, i) -> out.copy(i, in[0], i), List.of(json, path));
    return c.prepared(STRING, JsonPath::new, JsonPath::extract, json, path);
  }
}
