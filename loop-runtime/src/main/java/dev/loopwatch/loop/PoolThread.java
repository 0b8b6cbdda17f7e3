package dev.loopwatch.loop;

import org.jspecify.annotations.Nullable;

/**
 * A thread of either pool. Profilers rely on this type to tell pool work from a blocked loop, and
 * on its fields to find a pool that was stuck before they came.
 */
final class PoolThread extends Thread {
  final JobQueue queue;

  /** The kind of the job that is running, if one is. Written by this thread alone. */
  volatile @Nullable String kind;

  PoolThread(JobQueue queue, int index, Runnable body) {
    super(body, queue.name + "-" + index);
    this.queue = queue;
    setDaemon(true); // A job that ignores its interrupt must not keep the process alive.
  }
}
