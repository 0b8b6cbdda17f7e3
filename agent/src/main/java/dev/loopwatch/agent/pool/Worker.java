package dev.loopwatch.agent.pool;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** One thread of a pool, and the job that it runs. */
final class Worker {
  final Pool pool;

  /** The Vert.x queue of ordered tasks that this thread last turned to. */
  volatile @Nullable WeakReference<Object> orderedTasks;

  /** A job that began before the attach. No hook will see it end, so the watchdog asks. */
  private volatile @Nullable String earlierKind;

  // Written by the thread itself.
  private volatile @Nullable String kind;
  private long began;

  Worker(Pool pool, @Nullable String earlierKind) {
    this.pool = pool;
    this.earlierKind = earlierKind;
  }

  void begin(String jobKind, long waitNanos, long now) {
    began = now;
    kind = pool.meter.started(jobKind, waitNanos);
    earlierKind = null;
  }

  void end(long now) {
    String ended = kind;
    if (ended != null) {
      kind = null;
      pool.meter.ended(ended, now - began);
    }
  }

  /** Returns the kind of job that holds the thread, or null if none does. */
  @Nullable String heldBy(Object owner, Thread thread) {
    if (earlierKind != null && pool.source.isIdle(owner, thread)) {
      earlierKind = null;
    }
    String current = kind;
    return current != null ? current : earlierKind;
  }
}
