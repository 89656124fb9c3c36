package dev.sluice.sql.functions;

import static dev.sluice.internal.expression.Type.BIGINT;
import static dev.sluice.internal.expression.Type.BINARY;
import static dev.sluice.internal.expression.Type.INT;
import static dev.sluice.internal.expression.Type.STRING;

import dev.sluice.internal.Spelling;
import dev.sluice.internal.expression.Expr;
import dev.sluice.internal.expression.RowFailure;
import dev.sluice.internal.expression.Slots;
import dev.sluice.internal.expression.Type;
import dev.sluice.internal.function.TextEdits;
import dev.sluice.sql.pattern.JsonPath;
import dev.sluice.sql.types.Literals;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/** Hashes, text encodings of bytes, and JSON. */
final class EncodingFunctions {
  private EncodingFunctions() {}

  static void define(Functions f) {
    f.add("md5(bytes)", STRING, List.of(BINARY), (in, out, i) -> digest("MD5", in[0], out, i));
    f.add(
        "sha1/sha(bytes)", STRING, List.of(BINARY), (in, out, i) -> digest("SHA-1", in[0], out, i));
    f.add("sha2(bytes, bits)", STRING, List.of(BINARY, INT), EncodingFunctions::sha2);
    f.add("crc32(bytes)", BIGINT, List.of(BINARY), EncodingFunctions::crc32);
    f.add(
        "hex(value)",
        c -> c.strict(STRING, EncodingFunctions::hex, c.arg(0, BIGINT, BINARY, STRING)));
    f.add("unhex(text)", BINARY, List.of(STRING), EncodingFunctions::unhex);
    f.add("base64(bytes)", STRING, List.of(BINARY), EncodingFunctions::base64);
    f.add("unbase64(text)", BINARY, List.of(STRING), EncodingFunctions::unbase64);
    f.add("get_json_object(json, path)", EncodingFunctions::jsonObject);
  }

  /** Spark computes the path even where the JSON is NULL, so it may fail there. */
  private static Expr jsonObject(Call c) {
    Expr json = c.arg(0, Type.Kind.STRING);
    Expr path = c.arg(1, Type.Kind.STRING);
    if (!(path instanceof Expr.Constant known && known.isPresent())) {
      json = c.seeingNulls(STRING, (in, out, i) -> out.copy(i, in[0], i), List.of(json, path));
    }
    return c.prepared(STRING, JsonPath::new, JsonPath::extract, json, path);
  }

  private static void base64(Slots[] in, Slots out, int i) {
    TextEdits.checkSize(4L * in[0].length(i) / 3);
    byte[] bytes = Arrays.copyOfRange(in[0].bytes, in[0].starts[i], in[0].ends[i]);
    out.setBytes(i, Base64.getMimeEncoder().encode(bytes));
  }

  private static void digest(String algorithm, Slots in, Slots out, int i) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      digest.update(in.bytes, in.starts[i], in.length(i));
      out.setString(i, HexFormat.of().formatHex(digest.digest()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void sha2(Slots[] in, Slots out, int i) {
    switch (in[1].intAt(i)) {
      case 0, 256 -> digest("SHA-256", in[0], out, i);
      case 224, 384, 512 -> digest("SHA-" + in[1].intAt(i), in[0], out, i);
      default -> out.setNull(i);
    }
  }

  private static void crc32(Slots[] in, Slots out, int i) {
    CRC32 checksum = new CRC32();
    checksum.update(in[0].bytes, in[0].starts[i], in[0].length(i));
    out.longs[i] = checksum.getValue();
  }

  private static void hex(Slots[] in, Slots out, int i) {
    Slots value = in[0];
    if (value.storage == Type.Storage.BYTES) {
      TextEdits.checkSize(2L * value.length(i));
    }
    String digits =
        value.storage == Type.Storage.LONG
            ? Long.toHexString(value.longs[i])
            : HexFormat.of().formatHex(value.bytes, value.starts[i], value.ends[i]);
    out.setString(i, DateFunctions.upper(digits));
  }

  private static void unhex(Slots[] in, Slots out, int i) {
    byte[] bytes = Literals.parseHex(in[0].string(i));
    if (bytes == null) {
      out.setNull(i);
    } else {
      out.setBytes(i, bytes);
    }
  }

  private static void unbase64(Slots[] in, Slots out, int i) {
    try {
      out.setBytes(i, Base64.getMimeDecoder().decode(in[0].string(i)));
    } catch (IllegalArgumentException e) {
      throw new RowFailure(Spelling.quote(in[0].string(i)) + " is not Base64");
    }
  }
}
