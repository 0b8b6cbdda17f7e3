package dev.loopwatch.loop;

import java.time.Duration;

/**
 * How a loop has spent its time. Active time is all time outside poll, not CPU time: a callback
 * that sleeps is active.
 *
 * @param idle the time spent waiting in poll
 * @param active the rest
 */
public record Utilization(Duration idle, Duration active) {
  /** Returns the active share of the time, from 0 to 1. */
  public double ratio() {
    long total = idle.plus(active).toNanos();
    return total == 0 ? 0 : (double) active.toNanos() / total;
  }

  /** Returns the time spent between an {@code earlier} reading and this one. */
  public Utilization since(Utilization earlier) {
    return new Utilization(idle.minus(earlier.idle), active.minus(earlier.active));
  }
}
