package dev.loopwatch.agent.pool;

import org.jspecify.annotations.Nullable;

/** What is known of one pool. It holds nothing of the application's. */
final class Pool {
  /**
   * What only a pool's framework can tell. The watchdog asks, and passes in the framework's object
   * for the pool. No answer takes a lock that the application uses.
   */
  interface Source {
    /** Returns the most threads that the pool may have. */
    int size(Object owner);

    /** Called once an interval. */
    Waiting waiting(Object owner, long now);

    boolean isIdle(Object owner, Thread thread);

    boolean isClosed(Object owner, boolean hasThreads);
  }

  final Source source;
  final Meter meter = new Meter();

  /** The name of one of its threads. A pool that never had a thread is not reported. */
  volatile @Nullable String threadName;

  /** No other live pool has it. Guarded by the {@link Registry}. */
  @Nullable String name;

  Pool(Source source) {
    this.source = source;
  }
}
