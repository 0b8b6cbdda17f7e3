package dev.loopwatch.core.measure;

import dev.loopwatch.core.evidence.Callback;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.evidence.Slice;
import dev.loopwatch.core.evidence.SlowCallback;
import dev.loopwatch.core.probe.CallbackProbe;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.sample.StackAllowance;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** What was lately seen of one loop, kept for as long as it may become evidence of a stall. */
final class LoopHistory {
  /** About five seconds of looks at a loop that keeps moving. */
  private static final int MAX_SLICES = 512;

  private final LoopProbe loop;
  private final long slowFromNanos;
  private final Deque<Slice> slices = new ArrayDeque<>(2);
  private final Deque<SlowCallback> slowCallbacks = new ArrayDeque<>(1);
  private final Deque<Sample> samples = new ArrayDeque<>(1);
  private int stacks;
  private long slowEndedAt;

  LoopHistory(LoopProbe loop, long slowFromNanos) {
    this.loop = loop;
    this.slowFromNanos = slowFromNanos;
  }

  /** A loop that rests takes no more room for resting longer. */
  void add(Slice slice) {
    Slice last = slices.peekLast();
    if (last != null
        && isPlainRest(last)
        && isPlainRest(slice)
        && last.end() == slice.start()
        && last.loading() == slice.loading()) {
      slices.removeLast();
      slices.addLast(
          new Slice(
              last.start(),
              slice.end(),
              last.activeNanos() + slice.activeNanos(),
              last.cpuBefore(),
              slice.cpuAfter(),
              slice.queuedNanos(),
              last.deniedNanos() + slice.deniedNanos(),
              null,
              slice.loading()));
    } else {
      slices.addLast(slice);
    }
    collectSlowCallbacks();
  }

  void add(Sample sample) {
    samples.addLast(sample);
    stacks += sample.snapshot().hasStack() ? 1 : 0;
  }

  long slowEndedAt() {
    return slowEndedAt;
  }

  /** Returns the last instant at which a stack showed the loop at work, or 0. */
  long lastSampledAt() {
    return samples.isEmpty() ? 0 : samples.getLast().askedAt();
  }

  /** A sample with no stack takes little room, and most of those in a crowd of stalls have none. */
  boolean isFull(int maxStacks) {
    return slices.size() >= MAX_SLICES
        || samples.size() >= StackAllowance.MOST
        || stacks >= maxStacks;
  }

  List<Slice> slices(long from, long to) {
    List<Slice> within = new ArrayList<>();
    for (Slice slice : slices) {
      if (slice.end() > from && slice.start() < to) {
        within.add(slice);
      }
    }
    return within;
  }

  /** Includes the one that runs, as far as it has come. */
  List<SlowCallback> slowCallbacks(long from, long to) {
    // In this order, one that ends meanwhile is found at least once.
    long runningSince = loop.heartbeat().latest();
    Callback running = loop.callbacks().isRunning() ? loop.callbacks().latest() : null;
    collectSlowCallbacks();
    List<SlowCallback> within = new ArrayList<>();
    for (SlowCallback slow : slowCallbacks) {
      if (slow.end() > from && slow.start() < to) {
        within.add(slow);
      }
    }
    if (loop.scheduler() == null
        && to - runningSince >= slowFromNanos
        && runningSince >= slowEndedAt) {
      within.add(new SlowCallback(runningSince, to, running));
    }
    return within;
  }

  List<Sample> samples(long from, long to) {
    List<Sample> within = new ArrayList<>();
    for (Sample sample : samples) {
      if (sample.askedAt() >= from && sample.askedAt() <= to) {
        within.add(sample);
      }
    }
    return within;
  }

  /** Samples and callbacks may be kept for longer than slices, to stand for time after them. */
  void forget(long slicesBefore, long samplesBefore) {
    while (!slices.isEmpty() && slices.getFirst().end() <= slicesBefore) {
      slices.removeFirst();
    }
    while (!samples.isEmpty() && samples.getFirst().askedAt() < samplesBefore) {
      stacks -= samples.removeFirst().snapshot().hasStack() ? 1 : 0;
    }
    while (!slowCallbacks.isEmpty() && slowCallbacks.getFirst().end() <= samplesBefore) {
      slowCallbacks.removeFirst();
    }
  }

  private void collectSlowCallbacks() {
    CallbackProbe callbacks = loop.callbacks();
    for (SlowCallback slow = callbacks.takeSlow(); slow != null; slow = callbacks.takeSlow()) {
      slowCallbacks.addLast(slow);
      slowEndedAt = slow.end();
    }
  }

  private static boolean isPlainRest(Slice slice) {
    return slice.isAtRest() && slice.pause() == null && slice.queuedNanos() <= 0;
  }
}
