package dev.loopwatch.agent.pool;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reactor's {@code boundedElastic} schedulers. Each has a scheduled executor for each of its
 * threads, and all of those share one thread factory, which stands for the pool here.
 *
 * <p>A scheduled task knows when it was due, and a cancelled one leaves its queue. So nothing is
 * tracked, and even a task from before the attach has its true wait.
 */
final class ElasticPools {
  /** The most tasks of one queue that are looked at. A longer queue is sampled evenly. */
  private static final int MAX_LOOKS = 256;

  private final Registry registry;
  private final Fields fields;
  private final ThreadBodies bodies;
  private final Kinds kinds;

  ElasticPools(Registry registry, Fields fields, ThreadBodies bodies, Kinds kinds) {
    this.registry = registry;
    this.fields = fields;
    this.bodies = bodies;
    this.kinds = kinds;
  }

  static boolean isElastic(Object executor) {
    return executor
        .getClass()
        .getName()
        .endsWith(".BoundedElasticScheduler$BoundedScheduledExecutorService");
  }

  /** Only the scheduler knows the pool's size, and its executors have no way back to it. */
  void uses(Object scheduler) {
    Pool pool = poolOf(fields.require(scheduler, "factory", Object.class));
    if (pool != null
        && pool.source instanceof Source source
        && !source.scheduler.refersTo(scheduler)) {
      source.scheduler = new WeakReference<>(scheduler);
    }
  }

  void start(ThreadPoolExecutor executor, Delayed task, long now) {
    Pool pool = join(executor);
    if (pool != null) {
      long wait = Math.max(0, overdue(task));
      registry.begin(pool, kinds.of(task), wait, now);
    }
  }

  void discover(Thread thread, ThreadPoolExecutor executor, List<StackTraceElement> frames) {
    if (isElastic(executor)) {
      registry.enlist(join(executor), thread, bodies.isIdle(thread) ? null : kinds.ofStack(frames));
    } else if (thread.getName().startsWith("boundedElastic-evictor-")) {
      // Its one task is a method reference to a part of the scheduler.
      Object scheduler = fields.get(heapOf(executor)[0], "callable", "task", "arg$1", "parent");
      if (scheduler != null) {
        uses(scheduler);
      }
    }
  }

  private @Nullable Pool join(ThreadPoolExecutor executor) {
    Pool pool = poolOf(executor.getThreadFactory());
    if (pool != null
        && pool.source instanceof Source source
        && source.executors.get(executor) == null) {
      source.executors.add(executor, true);
    }
    return pool;
  }

  private @Nullable Pool poolOf(Object factory) {
    Pool pool = registry.pool(factory);
    return pool != null ? pool : registry.add(factory, new Source());
  }

  /** Every public way to read this queue takes its lock. */
  private Object[] heapOf(ThreadPoolExecutor executor) {
    return fields.require(executor.getQueue(), "queue", Object[].class);
  }

  private Waiting due(ThreadPoolExecutor executor) {
    Object[] heap = heapOf(executor);
    int size = Math.min(heap.length, fields.require(executor.getQueue(), "size", Integer.class));
    int looks = Math.min(size, MAX_LOOKS);
    long due = 0;
    long oldest = 0;
    for (int i = 0; i < looks; i++) {
      // The first look is at the heap's root, which is the oldest.
      long late =
          heap[(int) ((long) i * size / looks)] instanceof Delayed task ? overdue(task) : -1;
      if (late >= 0) {
        due++;
        oldest = Math.max(oldest, late);
      }
    }
    return due == 0 ? Waiting.NONE : new Waiting(due * size / looks, oldest);
  }

  private static long overdue(Delayed task) {
    return -task.getDelay(TimeUnit.NANOSECONDS);
  }

  private final class Source implements Pool.Source {
    private final WeakMap<Boolean> executors = new WeakMap<>(Registry.MAX_THREADS);
    private volatile WeakReference<Object> scheduler = new WeakReference<>(null);

    @Override
    public int size(Object factory) {
      Object known = scheduler.get();
      return known == null
          ? Math.max(1, executors.snapshot().size())
          : fields.require(known, "maxThreads", Integer.class);
    }

    @Override
    public Waiting waiting(Object factory, long now) {
      Waiting all = Waiting.NONE;
      for (Object key : executors.snapshot().keySet()) {
        ThreadPoolExecutor executor = (ThreadPoolExecutor) key;
        if (executor.isTerminated()) {
          executors.remove(executor);
        } else {
          all = all.plus(due(executor));
        }
      }
      return all;
    }

    @Override
    public boolean isIdle(Object factory, Thread thread) {
      return bodies.isIdle(thread);
    }

    /** A scheduler that is merely idle also ends its threads, after a minute by default. */
    @Override
    public boolean isClosed(Object factory, boolean hasThreads) {
      Object known = scheduler.get();
      return !hasThreads && (known == null || fields.call(known, "isDisposed", Boolean.class));
    }
  }
}
