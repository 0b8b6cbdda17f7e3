package dev.loopwatch.core.guard;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that is made when it is first needed, which keeps its classes out of the JVM's
 * start-up. No thread waits for another: each that finds none makes one, and all use the first.
 */
public final class Lazy<T> implements Supplier<T> {
  private final Supplier<T> maker;
  private final AtomicReference<@Nullable T> made = new AtomicReference<>();

  public Lazy(Supplier<T> maker) {
    this.maker = maker;
  }

  @Override
  public T get() {
    T known = made.get();
    if (known != null) {
      return known;
    }
    T fresh = maker.get();
    T earlier = made.compareAndExchange(null, fresh);
    return earlier == null ? fresh : earlier;
  }

  public @Nullable T ifMade() {
    return made.get();
  }
}
