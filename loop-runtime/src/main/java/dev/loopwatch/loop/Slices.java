package dev.loopwatch.loop;

import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Works through items in the check phase, for a limited time in each iteration. */
final class Slices<T> {
  private final EventLoop loop;
  private final Iterator<T> items;
  private final long sliceNanos;
  private final Consumer<? super T> action;
  private final Promise<@Nullable Void> done;

  Slices(EventLoop loop, Iterator<T> items, Duration slice, Consumer<? super T> action) {
    this.loop = loop;
    this.items = items;
    this.sliceNanos = TimeUnit.NANOSECONDS.convert(slice);
    this.action = action;
    this.done = new Promise<>(loop);
  }

  Promise<@Nullable Void> start() {
    scheduleSlice();
    return done;
  }

  private void scheduleSlice() {
    loop.setImmediate(new Wrapped(action, this::runSlice));
  }

  private void runSlice() {
    LongSupplier clock = loop.settings.clock();
    long start = clock.getAsLong();
    try {
      while (items.hasNext()) {
        action.accept(items.next());
        if (clock.getAsLong() - start >= sliceNanos) {
          scheduleSlice();
          return;
        }
      }
      done.settle(null, null);
    } catch (Throwable thrown) {
      done.settle(null, thrown);
    }
  }
}
