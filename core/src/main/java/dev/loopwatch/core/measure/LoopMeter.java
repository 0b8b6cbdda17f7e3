package dev.loopwatch.core.measure;

import dev.loopwatch.core.event.CallbackPhase;
import dev.loopwatch.core.event.Interval;
import dev.loopwatch.core.event.Summary;
import dev.loopwatch.core.evidence.Pause;
import dev.loopwatch.core.probe.BusySpan;
import dev.loopwatch.core.probe.DurationBuckets;
import dev.loopwatch.core.probe.DurationCounts;
import dev.loopwatch.core.probe.LoopProbe;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers one loop's figures for the current interval. */
final class LoopMeter {
  private static final CallbackPhase[] PHASES = CallbackPhase.values();

  private final LoopProbe loop;
  private final BufferWaits buffered;
  private final WorkClock work;

  // Most samples of most loops are zero, and an idle loop never needs the histogram.
  private long zeros;
  private Summary.@Nullable Builder delays;
  private long longestDelay;

  private long start;
  private long activeBefore;

  LoopMeter(LoopProbe loop, long thresholdNanos, WorkClock work) {
    this.loop = loop;
    this.buffered = new BufferWaits(loop, thresholdNanos, this::recordDelay);
    this.work = work;
    this.start = loop.foundAt();
  }

  BufferWaits buffered() {
    return buffered;
  }

  void recordDelay(long nanos, long samples) {
    if (nanos <= 0) {
      zeros += samples;
      return;
    }
    if (delays == null) {
      delays = new Summary.Builder();
    }
    delays.add(DurationBuckets.highestMicrosWith(nanos / 1000), samples);
    raiseMaximum(nanos);
  }

  /**
   * Records the sample that is due, and those that the watchdog missed, from the loop's own clock.
   */
  void recordDelays(Look look, long behindSince, List<BusySpan> finished) {
    long events = loop.callbacks().events();
    Pause pause = look.pause();
    for (int i = 0; i < look.samples(); i++) {
      long instant = look.sampleInstant(i);
      long since = Math.min(behindSince, instant);
      for (BusySpan span : finished) {
        since = instant < span.end() ? Math.min(since, span.start()) : since;
      }
      since = pause != null && instant < pause.end() ? Math.min(since, pause.start()) : since;
      if (instant >= loop.foundAt()) {
        buffered.add(
            instant, instant - since, look.sampleWeight(), i == 0 ? events : BufferWaits.UNSEEN);
      }
    }
    raiseMaximum(look.now() - behindSince);
    raiseMaximum(pause == null ? 0 : pause.overlap(loop.foundAt(), look.now()));
  }

  private void raiseMaximum(long nanos) {
    longestDelay = Math.max(longestDelay, nanos);
  }

  /**
   * Ends the interval at {@code now}, and begins the next. The interval of all loops began at
   * {@code began}, which is {@code wallBegan}.
   */
  Interval close(long now, long began, Instant wallBegan) {
    buffered.flush(now);
    long nanos = Math.max(1, now - start);
    long active = Math.min(nanos, Math.max(0, work.read(now) - activeBefore));
    Interval interval =
        new Interval(
            wallBegan.plusNanos(now - nanos - began),
            nanos / 1e6,
            loop.name(),
            loop.framework().name(),
            takeDelay(),
            takeCallbacks(),
            (double) active / nanos,
            loop.callbacks().takeDeepestTick(),
            Map.of());
    start = now;
    activeBefore += active;
    return interval;
  }

  private Summary takeDelay() {
    Summary summary = delays == null ? Summary.ofZeros(zeros) : delays.add(0, zeros).build();
    delays = null;
    long longest = Math.max(longestDelay, loop.takeLongestAway());
    zeros = 0;
    longestDelay = 0;
    return summary.withMaxMicros(longest / 1000);
  }

  private Map<CallbackPhase, Summary> takeCallbacks() {
    Map<CallbackPhase, Summary> callbacks = null;
    for (CallbackPhase phase : PHASES) {
      DurationCounts counts = loop.callbacks().durations(phase);
      Summary summary = counts == null ? Summary.EMPTY : counts.take();
      if (summary.count() > 0) {
        callbacks = callbacks == null ? new EnumMap<>(CallbackPhase.class) : callbacks;
        callbacks.put(phase, summary);
      }
    }
    return callbacks == null ? Map.of() : Collections.unmodifiableMap(callbacks);
  }
}
