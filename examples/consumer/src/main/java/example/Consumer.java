package example;

import dev.sluice.Filter;
import dev.sluice.Filtered;
import dev.sluice.Step;
import dev.sluice.sql.SparkSql;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Keeps the round ages over 60. */
final class Consumer {
  void main() {
    Filter filter = Filter.of(Step.where("age > 60"), SparkSql.step("age % 10 = 0"));

    try (var allocator = new RootAllocator();
        var ages = new IntVector("age", allocator)) {
      for (int age = 0; age < 100; age++) {
        ages.setSafe(age, age);
      }
      ages.setValueCount(100);

      try (Filtered result = filter.apply(VectorSchemaRoot.of(ages), allocator)) {
        IO.println("Kept " + result.rows().getVector("age"));
      }
    }
  }
}
