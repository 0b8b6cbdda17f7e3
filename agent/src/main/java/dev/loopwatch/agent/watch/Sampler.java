package dev.loopwatch.agent.watch;

import dev.loopwatch.agent.diagnose.Snapshot;
import dev.loopwatch.agent.inspect.StackCamera.Shot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Takes the stacks of loops that are behind, on another thread than the one that keeps time, since
 * a capture can block. Captures pause the JVM, so they are paid from a budget that grows with time.
 */
final class Sampler {
  /** Captures may pause the JVM for one part in this many, half of the promised 1%. */
  private static final int BUDGET_SHARE = 200;

  private static final long MAX_BUDGET_NANOS = 15_000_000;

  /** Loops that are only nearly stalled leave this much for those that are. */
  private static final long RESERVE_NANOS = 5_000_000;

  /** A stall with no stack has no culprit, so its first may be taken on credit. */
  private static final long CREDIT_NANOS = 40_000_000;

  private final Function<List<Thread>, Shot> camera;
  private final Executor executor;
  private final LongSupplier clock;
  private final Loops loops;
  private final AtomicLong spent = new AtomicLong();
  private volatile boolean busy;

  // Written by the watchdog.
  private long budget = MAX_BUDGET_NANOS;
  private long budgetAt;

  Sampler(Function<List<Thread>, Shot> camera, Executor executor, LongSupplier clock, Loops loops) {
    this.camera = camera;
    this.executor = executor;
    this.clock = clock;
    this.loops = loops;
  }

  /** Asks for one capture of those episodes that are due and can be paid for. */
  void sample(List<Episode> episodes, long now) {
    if (busy || episodes.isEmpty()) {
      return;
    }
    // One very slow capture must not leave the next minutes without any; the camera backs off
    // itself.
    long cost = Math.min(spent.getAndSet(0), CREDIT_NANOS);
    budget = Math.min(MAX_BUDGET_NANOS, budget - cost + (now - budgetAt) / BUDGET_SHARE);
    budgetAt = now;
    List<Episode> due = new ArrayList<>();
    for (Episode episode : episodes) {
      if (episode.isCaptureDue(now) && budget > floorFor(episode)) {
        episode.captureAsked(now);
        due.add(episode);
      }
    }
    if (!due.isEmpty()) {
      executeAlone(() -> capture(due));
    }
  }

  /** Returns how low the budget may be for a capture of this episode. */
  private static long floorFor(Episode episode) {
    if (!episode.isStall()) {
      return RESERVE_NANOS;
    }
    if (!episode.hasCaptures()) {
      return -CREDIT_NANOS;
    }
    // One capture each time that a stall doubles still finds its largest part.
    return episode.hasDoubledSinceCapture() ? -CREDIT_NANOS / 2 : 0;
  }

  private void executeAlone(Runnable job) {
    busy = true;
    try {
      executor.execute(
          () -> {
            try {
              job.run();
            } finally {
              busy = false;
            }
          });
    } catch (RuntimeException | Error failure) {
      busy = false;
      throw failure;
    }
  }

  private void capture(List<Episode> episodes) {
    List<Thread> threads = new ArrayList<>();
    long[] seenBefore = new long[episodes.size()];
    boolean[] awayBefore = new boolean[episodes.size()];
    for (int i = 0; i < episodes.size(); i++) {
      LoopState loop = episodes.get(i).loop();
      threads.add(loop.thread());
      seenBefore[i] = loop.pulse().latest();
      awayBefore[i] = loop.awaySince() != LoopState.WAITING;
    }
    Shot shot = camera.apply(threads);
    long takenBy = clock.getAsLong();
    spent.addAndGet(shot.pauseNanos());
    for (int i = 0; i < episodes.size(); i++) {
      Episode episode = episodes.get(i);
      LoopState loop = episode.loop();
      Snapshot snapshot = shot.snapshots().get(i);
      if (!awayBefore[i] || loop.awaySince() == LoopState.WAITING) {
        continue;
      }
      boolean inCallback = loop.callbacks().isRunning();
      Capture capture =
          new Capture(
              takenBy,
              snapshot,
              inCallback ? loop.callbacks().latest() : null,
              loop.callbacks().latestMatch());
      if (loop.pulse().latest() == seenBefore[i]
          && loops.contradicts(loop, snapshot.frames(), inCallback)) {
        episode.contradict();
      } else {
        episode.deliver(capture);
      }
    }
  }
}
