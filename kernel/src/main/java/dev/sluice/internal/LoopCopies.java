package dev.sluice.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Copies of one loop's class, one for each use. The JIT profiles and compiles each copy apart, so a
 * loop that is written once runs as if it had been written out for every operator and width.
 *
 * <p>The class must have a constructor without arguments, and no lambdas or nested classes.
 */
public final class LoopCopies<T> {
  private final Class<T> type;
  private final Class<? extends T> template;
  private final Map<Object, T> copies = new ConcurrentHashMap<>();

  /** Copies a template, whose copies are then known by one of its interfaces. */
  public LoopCopies(Class<T> type, Class<? extends T> template) {
    this.type = type;
    this.template = template;
  }

  /** The copy for a use, of which there must be few. */
  public T get(Object use) {
    T copy = copies.get(use);
    return copy != null ? copy : copies.computeIfAbsent(use, this::define);
  }

  /** The use that a copy was made for. In a static final field it is a constant to the JIT. */
  public static <U> U use(MethodHandles.Lookup copy, Class<U> type) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read the use of " + copy, e);
    }
  }

  private T define(Object use) {
    try (InputStream code = template.getResourceAsStream(template.getSimpleName() + ".class")) {
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(template, MethodHandles.lookup());
      var constructor =
          lookup
              .defineHiddenClassWithClassData(requireNonNull(code).readAllBytes(), use, true)
              .lookupClass()
              .getDeclaredConstructor();
      constructor.setAccessible(true);
      return type.cast(constructor.newInstance());
    } catch (IOException | ReflectiveOperationException e) {
      throw new LinkageError("cannot copy " + template, e);
    }
  }
}
