package dev.loopwatch.agent.watch;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Picks the moment for work that need not compete with the application's start: the first lull in
 * the JVM's loading of classes. A loop that blocks in its start makes such a lull too.
 */
final class Preparation {
  /** Longer than a young collection, and short enough to come before a stall's first stack. */
  static final long LULL_NANOS = 20_000_000;

  private final LongSupplier classesLoaded;
  private final BooleanSupplier isUrgent;
  private final Runnable begin;
  private long loaded = Long.MIN_VALUE;
  private long loadedAt;
  private volatile boolean begun;

  /** {@code begin} is run once, and must not wait. */
  Preparation(LongSupplier classesLoaded, BooleanSupplier isUrgent, Runnable begin) {
    this.classesLoaded = classesLoaded;
    this.isUrgent = isUrgent;
    this.begin = begin;
  }

  boolean hasBegun() {
    return begun;
  }

  /** The watchdog's thread calls it. */
  void afterLook(long now) {
    if (begun) {
      return;
    }
    long count = classesLoaded.getAsLong();
    loadedAt = count == loaded ? loadedAt : now;
    loaded = count;
    if (now - loadedAt >= LULL_NANOS || isUrgent.getAsBoolean()) {
      begin.run();
      begun = true;
    }
  }
}
