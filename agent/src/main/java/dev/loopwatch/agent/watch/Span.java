package dev.loopwatch.agent.watch;

import org.jspecify.annotations.Nullable;

/**
 * A time that a loop spent away from poll, or behind on its tasks. Instants are on the loop's
 * clock.
 *
 * @param slowest the slowest callback, if one took at least half the threshold
 */
record Span(
    long start, long end, Totals before, Totals after, long tickDepth, @Nullable Callback slowest) {

  long nanos() {
    return end - start;
  }

  /**
   * Returns the span that covers this one and {@code other}. Of two that end together, {@code
   * other} is the better informed.
   */
  Span union(Span other) {
    Span first = start <= other.start ? this : other;
    Span last = end > other.end ? this : other;
    boolean otherIsSlower =
        slowest == null || (other.slowest != null && other.slowest.nanos() > slowest.nanos());
    return new Span(
        first.start,
        last.end,
        first.before,
        last.after,
        Math.max(tickDepth, other.tickDepth),
        otherIsSlower ? other.slowest : slowest);
  }
}
