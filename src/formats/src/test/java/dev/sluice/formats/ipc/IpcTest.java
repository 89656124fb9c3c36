package dev.sluice.formats.ipc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.sluice.DataException;
import dev.sluice.formats.Batch;
import dev.sluice.formats.Chunk;
import dev.sluice.formats.FormatTest;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.ipc.IpcSink.Form;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.MetadataVersion;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IpcTest extends FormatTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final WriteChannel stream = new WriteChannel(Channels.newChannel(bytes));

  private Source open(byte[] content) throws IOException {
    return new IpcSource(input(save(content, "arrow")), allocator);
  }

  private byte[] rewrite(Source source, LongPredicate keep, Form form, Compression compression)
      throws IOException {
    return copy(
        source,
        keep,
        out ->
            new IpcSink(out, source.schema(), source.dictionaries(), form, compression, allocator));
  }

  private void startEncodedColumn() throws IOException {
    startEncodedColumn(false);
  }

  private void startEncodedColumn(boolean ordered) throws IOException {
    var encoding = new DictionaryEncoding(5, ordered, new ArrowType.Int(8, true));
    var field = new Field("word", new FieldType(true, ArrowType.Utf8.INSTANCE, encoding), null);
    MessageSerializer.serialize(stream, new Schema(List.of(field)));
  }

  private void dictionary(boolean delta, String... words) throws IOException {
    try (VarCharVector values = new VarCharVector("values", allocator)) {
      for (int i = 0; i < words.length; i++) {
        values.setSafe(i, words[i].getBytes(UTF_8));
      }
      values.setValueCount(words.length);
      try (var message = new ArrowDictionaryBatch(5, Body.unload(values), delta)) {
        MessageSerializer.serialize(stream, message);
      }
    }
  }

  /** A negative index stands for NULL. */
  private void indices(int... indices) throws IOException {
    try (TinyIntVector vector = new TinyIntVector("word", allocator)) {
      for (int i = 0; i < indices.length; i++) {
        vector.setSafe(i, indices[i] < 0 ? 0 : 1, (byte) indices[i]);
      }
      vector.setValueCount(indices.length);
      try (ArrowRecordBatch batch = Body.unload(vector)) {
        MessageSerializer.serialize(stream, batch);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Form.class)
  void followsDeltasAndReplacements(Form form) throws IOException {
    startEncodedColumn();
    indices(-1);
    dictionary(false, "a", "b");
    indices(1, 0, -1);
    dictionary(true, "c");
    dictionary(true, "d");
    indices(3, 2, 0);
    dictionary(false, "d", "e", "a");
    indices(0, 1, 2);
    indices(1);
    List<String> expected = List.of("null", "b", "a", "null", "d", "c", "a", "d", "e", "a", "e");
    try (Source source = open(bytes.toByteArray());
        Source again = open(rewrite(source, _ -> true, form, Compression.NONE))) {
      assertThat(rows(source)).isEqualTo(expected);
      assertThat(rows(again)).isEqualTo(expected);
    }
  }

  @Test
  void aFileGetsOneDictionaryWithEachValueOnce() throws IOException {
    startEncodedColumn();
    for (int i = 0; i < 200; i++) {
      dictionary(false, "w" + i % 3, "w" + (i + 1) % 3);
      indices(0, 1);
    }
    try (Source source = open(bytes.toByteArray());
        var reader =
            new ArrowFileReader(
                new ByteArrayReadableSeekableByteChannel(
                    rewrite(source, _ -> true, Form.FILE, Compression.NONE)),
                allocator)) {
      assertThat(reader.loadNextBatch()).isTrue();
      assertThat(reader.getDictionaryBlocks()).hasSize(1);
      assertThat(reader.lookup(5).getVector()).hasToString("[w0, w1, w2]");
    }
  }

  @Test
  void anOrderedDictionaryKeepsItsOrderAndLosesWhatNoKeptRowHas() throws IOException {
    startEncodedColumn(true);
    dictionary(false, "none", "low", "medium", "high", "top");
    indices(3, 0);
    indices(1, 4);
    indices(2, 4, -1);
    try (Source source = open(bytes.toByteArray())) {
      byte[] written = rewrite(source, row -> row % 2 == 0, Form.FILE, Compression.NONE);
      try (Source again = open(written);
          var reader =
              new ArrowFileReader(new ByteArrayReadableSeekableByteChannel(written), allocator)) {
        assertThat(rows(again)).containsExactly("high", "low", "medium", "null");
        assertThat(reader.loadNextBatch()).isTrue();
        assertThat(reader.lookup(5).getVector()).hasToString("[low, medium, high]");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Form.class)
  void deltasAreNotWrittenAgainAndAgain(Form form) throws IOException {
    startEncodedColumn();
    List<String> words = IntStream.range(0, 120).mapToObj(i -> i + "x".repeat(2000)).toList();
    for (int i = 0; i < words.size(); i++) {
      dictionary(i > 0, words.get(i));
      indices(i);
    }
    try (Source source = open(bytes.toByteArray())) {
      byte[] written = rewrite(source, _ -> true, form, Compression.NONE);
      assertThat(written.length).isLessThan(bytes.size() * 11 / 10);
      try (Source again = open(written)) {
        assertThat(rows(again)).isEqualTo(words);
      }
    }
  }

  @Test
  void dictionariesThatOutgrowTheirIndicesNeedAStream() throws IOException {
    startEncodedColumn();
    for (int i = 0; i < 129; i++) {
      dictionary(false, "w" + i);
      indices(0);
    }
    try (Source source = open(bytes.toByteArray());
        Source again = open(rewrite(source, _ -> true, Form.STREAM, Compression.NONE))) {
      assertThat(rows(again)).hasSize(129).endsWith("w128");
      assertThatThrownBy(() -> rewrite(source, _ -> true, Form.FILE, Compression.NONE))
          .isInstanceOf(DataException.class)
          .hasMessageContainingAll("'word'", "8-bit", ".arrows");
    }
  }

  private static String label(int row) {
    return "a label too long for a view " + row;
  }

  /** One batch of some 20 MB, written by Arrow. */
  private byte[] hugeBatch(int rows) throws IOException {
    BigIntVector ids = new BigIntVector("id", allocator);
    VarCharVector text = new VarCharVector("text", allocator);
    ViewVarCharVector views = new ViewVarCharVector("view", allocator);
    ListVector lists = ListVector.empty("list", allocator);
    UnionListWriter items = lists.getWriter();
    for (int row = 0; row < rows; row++) {
      ids.setSafe(row, row % 5 == 0 ? 0 : 1, row);
      text.setSafe(row, label(row).getBytes(UTF_8));
      views.setSafe(row, label(row).getBytes(UTF_8));
      items.setPosition(row);
      items.startList();
      for (int i = 0; i < row % 3; i++) {
        items.writeInt(row);
      }
      items.endList();
    }
    try (VectorSchemaRoot root =
            new VectorSchemaRoot(List.<FieldVector>of(ids, text, views, lists));
        var writer =
            new ArrowFileWriter(root, new MapDictionaryProvider(), Channels.newChannel(bytes))) {
      root.setRowCount(rows);
      writer.writeBatch();
    }
    return bytes.toByteArray();
  }

  @Test
  void aHugeBatchIsSharedOutWithoutBeingCopied() throws IOException {
    int count = 200_003;
    byte[] file = hugeBatch(count);
    try (Source source = open(file)) {
      List<Long> addresses = new ArrayList<>();
      try (Scan scan = source.scan(true)) {
        long rows = 0;
        for (Chunk next = scan.next(); next != null; next = scan.next()) {
          try (Chunk chunk = next;
              Batch batch = chunk.read(List.of(0))) {
            assertThat(chunk.place(0)).endsWith(", row " + (rows + 1));
            addresses.add(batch.rows().getVector(0).getDataBufferAddress() - rows * Long.BYTES);
            rows += batch.rowCount();
          }
        }
      }
      assertThat(addresses).hasSizeGreaterThan(1).containsOnly(addresses.getFirst());

      byte[] written = rewrite(source, row -> row % 100 == 1, Form.FILE, Compression.NONE);
      assertThat(written.length)
          .as("views leave removed rows' bytes behind")
          .isLessThan(file.length / 50);
      try (Source again = open(written)) {
        assertThat(rows(again).stream().map(row -> row.replace(", ", ",")))
            .containsExactlyElementsOf(
                IntStream.range(0, count)
                    .filter(row -> row % 100 == 1)
                    .mapToObj(
                        row ->
                            "%d|%s|%s|[%s]"
                                .formatted(
                                    row,
                                    label(row),
                                    label(row),
                                    String.join(",", Collections.nCopies(row % 3, "" + row))))
                    .toList());
      }
    }
  }

  @Test
  void linkedLz4BlocksAreRead() throws IOException {
    Random random = new Random(1);
    byte[] plain = new byte[140_000];
    random.nextBytes(plain);
    for (int at = 60_000; at < 131_000; at += 500) {
      System.arraycopy(plain, at - 1 - random.nextInt(60_000), plain, at, 1 + random.nextInt(500));
    }
    var linked =
        new FramedLZ4CompressorOutputStream.Parameters(
            FramedLZ4CompressorOutputStream.BlockSize.K64, false, false, true);
    try (OutputStream out = new FramedLZ4CompressorOutputStream(bytes, linked)) {
      out.write(plain);
    }
    try (ArrowBuf frame = allocator.buffer(bytes.size())) {
      frame.setBytes(0, bytes.toByteArray());
      assertThat(LinkedLz4.isLinked(frame)).isTrue();
      try (ArrowBuf inflated = LinkedLz4.inflate(frame, plain.length, allocator)) {
        assertThat(inflated.nioBuffer()).isEqualTo(ByteBuffer.wrap(plain));
      }
      assertThatThrownBy(() -> LinkedLz4.inflate(frame, plain.length + 1, allocator))
          .hasMessageContaining("false length");
    }
  }

  @Test
  void aSecondStreamIsNotPassedOver() throws IOException {
    for (int i = 0; i < 2; i++) {
      startEncodedColumn();
      indices(-1);
      ArrowStreamWriter.writeEndOfStream(stream, IpcOption.DEFAULT);
    }
    try (Source source = open(bytes.toByteArray())) {
      assertThatThrownBy(() -> rows(source)).hasMessageContaining("more follows its end");
    }
  }

  @Test
  void anAbsurdDecimalIsRefused() throws IOException {
    MessageSerializer.serialize(
        stream, new Schema(List.of(Field.nullable("d", new ArrowType.Decimal(8_000_000, 2, 128)))));
    assertThatThrownBy(() -> open(bytes.toByteArray())).hasMessageContaining("false precision");
  }

  @Test
  void bigEndianIsRefused() throws IOException {
    FlatBufferBuilder builder = new FlatBufferBuilder();
    int schema = org.apache.arrow.flatbuf.Schema.createSchema(builder, Endianness.Big, 0, 0, 0);
    ByteBuffer message =
        MessageSerializer.serializeMessage(
            builder, MessageHeader.Schema, schema, 0, IpcOption.DEFAULT);
    MessageSerializer.writeMessageBuffer(stream, message.remaining(), message, IpcOption.DEFAULT);
    assertThatThrownBy(() -> open(bytes.toByteArray()))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("big-endian");
  }

  @Test
  void anOldUnionIsRefused() throws IOException {
    Field member = Field.nullable("i", new ArrowType.Int(32, true));
    Field union =
        new Field(
            "u",
            FieldType.nullable(new ArrowType.Union(UnionMode.Sparse, new int[] {0})),
            List.of(member));
    MessageSerializer.serialize(
        stream, new Schema(List.of(union)), new IpcOption(false, MetadataVersion.V4));
    assertThatThrownBy(() -> open(bytes.toByteArray()))
        .hasMessageContaining("column 'u' is a union from before Arrow 1.0");
  }

  @Test
  void otherFilesAreNamedForWhatTheyAre() {
    assertThatThrownBy(() -> open("FEA1....".getBytes(UTF_8)))
        .hasMessageContaining("Feather version 1");
    assertThatThrownBy(() -> open("id,name\n1,a\n".getBytes(UTF_8)))
        .hasMessageContaining("not Arrow data");
    assertThatThrownBy(() -> open(new byte[0])).hasMessageContaining("not Arrow data");
  }
}
