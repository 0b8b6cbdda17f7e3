package dev.loopwatch.core.measure;

import dev.loopwatch.core.probe.Batch;
import dev.loopwatch.core.probe.BusySpan;
import dev.loopwatch.core.probe.LoopProbe;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each sample of a loop's delay the time for which the event in hand had lain in its
 * socket's buffer. That depends on how many events its poll found, which is known once the loop has
 * served them all, so a sample is held until then.
 */
final class BufferWaits {
  /** Stands for the count of events at a sample that the watchdog missed. */
  static final long UNSEEN = -1;

  private static final int MAX_HELD = 256;

  /** Takes a delay, and for how many samples it counts. */
  interface Sink {
    void accept(long nanos, long samples);
  }

  /**
   * One sample.
   *
   * @param nanos the delay without the time in the buffer
   * @param events how many the loop had begun to serve, or {@link #UNSEEN}
   */
  private record Held(long instant, long nanos, long weight, long events) {}

  private final LoopProbe loop;
  private final long thresholdNanos;
  private final Sink sink;
  private final List<Batch> served = new ArrayList<>(0);
  private final List<Held> held = new ArrayList<>(0);

  BufferWaits(LoopProbe loop, long thresholdNanos, Sink sink) {
    this.loop = loop;
    this.thresholdNanos = thresholdNanos;
    this.sink = sink;
  }

  /** Begins a look. The batch of any span that is known to be over is there to be taken. */
  void collect() {
    served.clear();
    for (Batch batch = loop.turns().takeBatch(); batch != null; batch = loop.turns().takeBatch()) {
      served.add(batch);
    }
  }

  /** Returns the longest wait that was seen in a span which has ended since the last look. */
  long longestIn(BusySpan span) {
    long longest = 0;
    for (Held sample : held) {
      if (span.start() <= sample.instant && sample.instant < span.end()) {
        longest = Math.max(longest, wholeDelay(sample));
      }
    }
    return longest;
  }

  void add(long instant, long nanos, long weight, long events) {
    if (nanos <= 0 && served.isEmpty()) {
      sink.accept(0, weight);
    } else {
      held.add(new Held(instant, nanos, weight, events));
    }
  }

  /** Ends a look, and hands on all samples but those of a batch that is still being served. */
  void settle(long awaySince, long now) {
    if (held.isEmpty()) {
      return;
    }
    boolean mayGrow = loop.turns().mayServeBatch() || loop.awaySince() != awaySince;
    int kept = 0;
    for (Held sample : held) {
      if (mayGrow && sample.instant >= awaySince && batchAt(sample.instant) == null) {
        held.set(kept++, sample);
      } else {
        sink.accept(wholeDelay(sample), sample.weight);
      }
    }
    held.subList(kept, held.size()).clear();
    if (kept >= MAX_HELD) {
      flush(now);
    }
  }

  /** Hands on all samples. A batch that is still being served is taken to be like the last. */
  void flush(long now) {
    if (held.isEmpty()) {
      return;
    }
    Batch open = loop.turns().batchSoFar(now + 1);
    collect();
    for (Held sample : held) {
      long delay =
          open != null && open.covers(sample.instant) && batchAt(sample.instant) == null
              ? delayIn(open, sample, false)
              : wholeDelay(sample);
      sink.accept(delay, sample.weight);
    }
    held.clear();
  }

  private long wholeDelay(Held sample) {
    Batch batch = batchAt(sample.instant);
    return batch == null ? sample.nanos : delayIn(batch, sample, batch.nanos() >= thresholdNanos);
  }

  /**
   * Outside a stall, no estimate is longer than a turn that the loop's clock has timed. So it can't
   * by itself make a loop seem stalled, or make a stall that is over seem longer.
   */
  private static long delayIn(Batch batch, Held sample, boolean stalled) {
    long age = sample.instant - batch.start();
    long place =
        sample.events == UNSEEN
            ? 1 + (long) ((double) batch.events() * age / batch.nanos())
            : Math.max(1, sample.events - batch.eventsBefore());
    long estimate = age + batch.bufferedNanos(place);
    long longestTurn = Math.max(batch.nanos(), batch.windowNanos());
    return Math.max(sample.nanos, stalled ? estimate : Math.min(estimate, longestTurn));
  }

  private @Nullable Batch batchAt(long instant) {
    // By index: every sample of every loop that is behind comes here, and an iterator is garbage.
    for (int i = 0; i < served.size(); i++) {
      if (served.get(i).covers(instant)) {
        return served.get(i);
      }
    }
    return null;
  }
}
