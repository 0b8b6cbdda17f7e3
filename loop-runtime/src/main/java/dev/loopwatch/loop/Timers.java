package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.LongSupplier;

/** The timers phase. Deadlines count from the loop's creation, so they can't overflow. */
final class Timers {
  private static final long SHORTEST_NANOS = 1_000_000;
  private static final Duration LONGEST = Duration.ofDays(100 * 365);

  private final TimerHeap heap = new TimerHeap();
  private final EventLoop loop;
  private final LongSupplier clock;
  private final long origin;

  Timers(EventLoop loop, LongSupplier clock) {
    this.loop = loop;
    this.clock = clock;
    this.origin = clock.getAsLong();
  }

  Timer start(Duration delay, boolean repeat, Runnable callback) {
    long nanos = clampedNanos(delay);
    Timer timer = new Timer(loop, repeat ? nanos : 0, callback);
    heap.add(timer, now() + nanos);
    loop.references++;
    return timer;
  }

  /** A duration as timers take it: from 1 ms to 100 years. */
  static long clampedNanos(Duration duration) {
    if (duration.isNegative()) {
      return SHORTEST_NANOS;
    }
    return Math.max(
        SHORTEST_NANOS, (duration.compareTo(LONGEST) > 0 ? LONGEST : duration).toNanos());
  }

  void cancelled(Timer timer) {
    heap.cancelled(timer);
  }

  /** Runs the timers that were due when the phase began. */
  void runDue() {
    if (heap.size() == 0) {
      return;
    }
    long phaseStart = now();
    while (heap.firstDeadline() <= phaseStart) {
      Timer timer = heap.removeFirst();
      Runnable callback = requireNonNull(timer.callback);
      if (timer.period == 0) {
        timer.finish();
        loop.callbacks.run(Phase.TIMERS, callback);
      } else {
        long start = now();
        loop.callbacks.call(Phase.TIMERS, 0, callback);
        if (timer.callback != null) {
          heap.add(timer, start + timer.period);
        }
        loop.callbacks.drain();
      }
    }
  }

  long nanosUntilNext() {
    long deadline = heap.firstDeadline();
    return deadline == TimerHeap.NO_DEADLINE ? Poller.FOREVER : Math.max(0, deadline - now());
  }

  private long now() {
    return clock.getAsLong() - origin;
  }
}
