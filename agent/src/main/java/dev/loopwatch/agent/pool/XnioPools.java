package dev.loopwatch.agent.pool;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Undertow's worker pool: an executor of JBoss Threads whose threads an XNIO worker makes. */
final class XnioPools {
  private final Registry registry;
  private final Fields fields;
  private final Kinds kinds;

  XnioPools(Registry registry, Fields fields, Kinds kinds) {
    this.registry = registry;
    this.fields = fields;
    this.kinds = kinds;
  }

  void submit(Object executor, long now) {
    Pool pool = poolOf(executor, now);
    if (pool != null) {
      ((Source) pool.source).line.submit(now);
    }
  }

  void start(Object executor, Object task, long now) {
    Pool pool = poolOf(executor, now);
    if (pool != null) {
      registry.begin(pool, kinds.of(task), ((Source) pool.source).line.start(now), now);
    }
  }

  void discover(Thread thread, Object executor, List<StackTraceElement> frames, long now) {
    Pool pool = poolOf(executor, now);
    if (pool != null) {
      registry.enlist(
          pool, thread, pool.source.isIdle(executor, thread) ? null : kinds.ofStack(frames));
    }
  }

  private @Nullable Pool poolOf(Object executor, long now) {
    Pool pool = registry.pool(executor);
    if (pool != null || !belongsToXnio(executor) || ((ExecutorService) executor).isTerminated()) {
      return pool;
    }
    return registry.add(executor, new Source(new Line(Math.max(0, lengthOf(executor)), now)));
  }

  private boolean belongsToXnio(Object executor) {
    Object factory = fields.get(executor, "threadFactory");
    return factory != null
        && factory.getClass().getName().endsWith(".XnioWorker$WorkerThreadFactory");
  }

  /** Negative if the executor was told not to count. It then has no limit, and loses no job. */
  private int lengthOf(Object executor) {
    return fields.call(executor, "getQueueSize", Integer.class);
  }

  private final class Source implements Pool.Source {
    private final Line line;

    Source(Line line) {
      this.line = line;
    }

    @Override
    public int size(Object executor) {
      return fields.call(executor, "getMaximumPoolSize", Integer.class);
    }

    @Override
    public Waiting waiting(Object executor, long now) {
      return line.look(
          () -> {
            int length = lengthOf(executor);
            return length < 0 ? Long.MAX_VALUE : length;
          },
          now);
    }

    @Override
    public boolean isIdle(Object executor, Thread thread) {
      return executor.equals(LockSupport.getBlocker(thread));
    }

    @Override
    public boolean isClosed(Object executor, boolean hasThreads) {
      return ((ExecutorService) executor).isTerminated();
    }
  }
}
