package dev.loopwatch.export.console;

import java.time.Duration;
import java.util.function.LongSupplier;

/** How many more of some message may be printed: a burst at once, and then one at a time. */
final class Allowance {
  private final int burst;
  private final long refillNanos;
  private final LongSupplier clock;
  private double left;
  private long countedAt;

  Allowance(int burst, Duration refill, LongSupplier clock) {
    this.burst = burst;
    this.refillNanos = refill.toNanos();
    this.clock = clock;
    this.left = burst;
    this.countedAt = clock.getAsLong();
  }

  boolean take() {
    long now = clock.getAsLong();
    left = Math.min(burst, left + (double) (now - countedAt) / refillNanos);
    countedAt = now;
    if (left < 1) {
      return false;
    }
    left--;
    return true;
  }

  boolean isHalfSpent() {
    return left < burst / 2.0;
  }
}
