package dev.sluice.spark.internal.plan;

import java.util.List;
import scala.Product;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** What Spark's trees expect of a Scala case class. */
final class Scala {
  private Scala() {}

  static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
  }

  static <T> List<T> list(scala.collection.Seq<T> items) {
    return List.copyOf(CollectionConverters.asJava(items));
  }

  static boolean sameParts(Product one, Product other) {
    return one.productIterator().sameElements(other.productIterator());
  }
}
