package dev.sluice.spark.internal.plan;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.sluice.KeySet;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** A broadcast key set in which Spark's generated code looks up integers, with no row held back. */
public final class IntegerKeys implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  /** Keeps Kryo, where a session uses it, out of the key set's fields. */
  @DefaultSerializer(JavaSerializer.class)
  private static final class Parcel implements Serializable {
    @Serial private static final long serialVersionUID = 1;

    final KeySet keys;

    Parcel(KeySet keys) {
      this.keys = keys;
    }
  }

  private final Broadcast<Parcel> parcel;
  private transient @Nullable LongPredicate test;

  IntegerKeys(KeySet keys, JavaSparkContext context) {
    parcel = context.broadcast(new Parcel(keys));
  }

  /** Whether an integer is a key, or NULL if it is NULL. */
  Expression holding(Expression cell) {
    return new Invoke(
        new Literal(this, new ObjectType(IntegerKeys.class)),
        "holds",
        DataTypes.BooleanType,
        Scala.seq(List.of(new Cast(cell, DataTypes.LongType, Option.empty()))),
        Scala.seq(List.of()),
        /* propagateNull= */ true,
        /* returnNullable= */ false,
        /* isDeterministic= */ true);
  }

  /** Called by generated code. */
  public boolean holds(long key) {
    if (test == null) {
      test = parcel.value().keys.asIntegerTest();
    }
    return test.test(key);
  }

  @Override
  public String toString() {
    return "keys";
  }
}
