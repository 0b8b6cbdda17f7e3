package dev.loopwatch.agent.watch;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** A loop's readings of the clock, each of which is a sign of life. The loop's thread writes it. */
final class Pulse {
  private static final long SILENCE_NANOS = 10_000_000;

  private final LongSupplier clock;
  private final AtomicLong latest;

  // The latest long time between two readings.
  private long silenceStart;
  private long silenceEnd;

  Pulse(LongSupplier clock) {
    this.clock = clock;
    this.latest = new AtomicLong(clock.getAsLong());
  }

  /** Reads the clock, and returns the time since the previous reading. */
  long beat() {
    long previous = latest.getPlain();
    long now = Math.max(clock.getAsLong(), previous);
    if (now - previous >= SILENCE_NANOS) {
      silenceStart = previous;
      silenceEnd = now;
    }
    latest.setRelease(now);
    return now - previous;
  }

  long latest() {
    return latest.getAcquire();
  }

  /** Returns the longest part of the time between two instants with no sign of life. */
  long longestSilence(long from, long to) {
    long open = to - Math.max(latest(), from);
    long closed = Math.min(silenceEnd, to) - Math.max(silenceStart, from);
    return Math.max(0, Math.max(open, closed));
  }
}
