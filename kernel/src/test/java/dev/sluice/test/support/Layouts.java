package dev.sluice.test.support;

import static dev.sluice.test.support.Types.BOOL;
import static dev.sluice.test.support.Types.FLOAT64;
import static dev.sluice.test.support.Types.INT16;
import static dev.sluice.test.support.Types.INT32;
import static dev.sluice.test.support.Types.INT64;
import static dev.sluice.test.support.Types.INT8;
import static dev.sluice.test.support.Types.TEXT;
import static dev.sluice.test.support.Types.TEXT_VIEW;
import static dev.sluice.test.support.Types.UINT64;
import static dev.sluice.test.support.Types.UINT8;
import static dev.sluice.test.support.Types.dictionary;
import static dev.sluice.test.support.Types.field;
import static dev.sluice.test.support.Types.map;
import static dev.sluice.test.support.Types.renamed;
import static dev.sluice.test.support.Types.runs;
import static dev.sluice.test.support.Types.scalars;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** A field named {@code x} for every layout that Arrow Java has, alone and inside others. */
public final class Layouts {
  private Layouts() {}

  public static List<Field> all() {
    List<Field> fields = new ArrayList<>();
    scalars().forEach(type -> fields.add(field("x", type)));
    fields.addAll(nested());
    fields.add(new Field("x", new FieldType(false, FLOAT64, null, Map.of("unit", "kPa")), null));
    return fields;
  }

  private static List<Field> nested() {
    Field number = field("n", INT32);
    Field text = field("s", TEXT);
    Field flag = field("b", BOOL);
    Field view = field("v", TEXT_VIEW);
    Field list = field("l", ArrowType.List.INSTANCE, text);
    Field struct = field("r", ArrowType.Struct.INSTANCE, number, text, flag);
    ArrowType sparse = new ArrowType.Union(UnionMode.Sparse, new int[] {5, 7, 2});
    ArrowType dense = new ArrowType.Union(UnionMode.Dense, new int[] {5, 7, 2});
    return List.of(
        field("x", ArrowType.List.INSTANCE, number),
        field("x", ArrowType.List.INSTANCE, flag),
        field("x", ArrowType.List.INSTANCE, list),
        field("x", ArrowType.List.INSTANCE, struct),
        field("x", ArrowType.List.INSTANCE, field("item", ArrowType.Null.INSTANCE)),
        field("x", ArrowType.List.INSTANCE, dictionary(text, INT32)),
        field("x", ArrowType.List.INSTANCE, runs(number, INT32)),
        field("x", ArrowType.LargeList.INSTANCE, view),
        field("x", ArrowType.ListView.INSTANCE, text),
        field("x", ArrowType.ListView.INSTANCE, struct),
        field("x", ArrowType.LargeListView.INSTANCE, number),
        field("x", new ArrowType.FixedSizeList(3), text),
        field("x", new ArrowType.FixedSizeList(1), flag),
        field("x", ArrowType.Struct.INSTANCE),
        field("x", ArrowType.Struct.INSTANCE, struct, list, view, dictionary(number, INT16)),
        field("x", ArrowType.Struct.INSTANCE, field("u", dense, number, text, list)),
        map("x", text, number),
        map("x", number, list),
        field("x", sparse, number, text, flag),
        field("x", dense, number, text, struct),
        runs(field("x", INT64), INT32),
        runs(field("x", TEXT), INT64),
        runs(renamed(list, "x"), INT32),
        runs(dictionary(field("x", TEXT), INT16), INT32),
        dictionary(field("x", TEXT), INT8),
        dictionary(field("x", TEXT_VIEW), UINT8),
        dictionary(field("x", FLOAT64), UINT64),
        dictionary(field("x", ArrowType.List.INSTANCE, dictionary(text, INT16)), INT32));
  }
}
