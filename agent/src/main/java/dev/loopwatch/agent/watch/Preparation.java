package dev.loopwatch.agent.watch;

import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Keeps work that no first stall needs from competing with the application's start. It begins in
 * the first lull in the JVM's loading of classes, or once it is urgent, and within a second in any
 * case.
 */
final class Preparation {
  /** Longer than a young collection. */
  static final long LULL_NANOS = 20_000_000;

  static final long LATEST_NANOS = 1_000_000_000;

  private final LongSupplier classesLoaded;
  private final BooleanSupplier isUrgent;
  private final Executor background;
  private final Runnable work;
  private volatile boolean begun;
  private volatile boolean failed;

  // Written by the watchdog.
  private long since;
  private long loaded = Long.MIN_VALUE;
  private long loadedAt;

  /** {@code work} is run again if it meets a full heap. */
  Preparation(
      long now,
      LongSupplier classesLoaded,
      BooleanSupplier isUrgent,
      Executor background,
      Runnable work) {
    this.since = now;
    this.classesLoaded = classesLoaded;
    this.isUrgent = isUrgent;
    this.background = background;
    this.work = work;
  }

  boolean hasBegun() {
    return begun;
  }

  /** The watchdog's thread calls it. */
  void afterLook(long now) {
    boolean overdue = now - since >= LATEST_NANOS;
    if (begun ? failed && overdue : overdue || isLull(now) || isUrgent.getAsBoolean()) {
      begin(now);
    }
  }

  private boolean isLull(long now) {
    long count = classesLoaded.getAsLong();
    loadedAt = count == loaded ? loadedAt : now;
    loaded = count;
    return now - loadedAt >= LULL_NANOS;
  }

  private void begin(long now) {
    background.execute(this::run);
    since = now;
    begun = true;
  }

  private void run() {
    failed = false;
    try {
      work.run();
    } catch (OutOfMemoryError heapIsFull) {
      failed = true;
      throw heapIsFull;
    }
  }
}
