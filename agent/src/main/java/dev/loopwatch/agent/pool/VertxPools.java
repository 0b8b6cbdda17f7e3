package dev.loopwatch.agent.pool;

import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * The worker pools of Vert.x: the default one, the internal one and those with a name.
 *
 * <p>An unordered job waits in its executor's queue. An ordered one waits in its context's {@code
 * TaskQueue}, of which the executor knows only a runner. So a pool has a line of its own, and one
 * for each task queue that feeds it.
 */
final class VertxPools {
  /** Past this, ordered jobs count in the executor's line, where their runners wait for them. */
  static final int MAX_ORDERED_LINES = 1024;

  /** Where contexts and their executors keep task queues, from 4.5.0 on. */
  private static final List<String> TASK_QUEUES =
      List.of("orderedTasks", "executeBlockingTasks", "internalOrderedTasks");

  private final Registry registry;
  private final Fields fields;
  private final ThreadBodies bodies;
  private final Kinds kinds;
  private final WeakMap<Ordered> ordered = new WeakMap<>(MAX_ORDERED_LINES);

  VertxPools(Registry registry, Fields fields, ThreadBodies bodies, Kinds kinds) {
    this.registry = registry;
    this.fields = fields;
    this.bodies = bodies;
    this.kinds = kinds;
  }

  void submit(Object workerPool, @Nullable Object taskQueue, long now) {
    Object executor = fields.get(workerPool, "executor");
    Pool pool = poolOf(executor != null ? executor : fields.get(workerPool, "pool"), now);
    if (pool != null) {
      Source source = (Source) pool.source;
      Ordered tasks = taskQueue == null ? null : track(taskQueue, source, now);
      (tasks == null ? source.line : tasks.line).submit(now);
    }
  }

  void turnTo(Object taskQueue, long now) {
    Worker worker = currentWorker(now);
    if (worker != null) {
      worker.orderedTasks = new WeakReference<>(taskQueue);
    }
  }

  void start(@Nullable Object handler, long now) {
    Worker worker = currentWorker(now);
    if (worker != null) {
      WeakReference<Object> last = worker.orderedTasks;
      Object taskQueue = last == null ? null : last.get();
      Ordered tasks =
          taskQueue != null && isServedBy(taskQueue, Thread.currentThread())
              ? ordered.get(taskQueue)
              : null;
      Line line = tasks == null ? ((Source) worker.pool.source).line : tasks.line;
      worker.begin(kinds.of(handler), line.start(now), now);
    }
  }

  void discover(Thread thread, Object executor, List<StackTraceElement> frames, long now) {
    Pool pool = isVertxThread(thread) ? poolOf(executor, now) : null;
    if (pool == null) {
      return;
    }
    Worker worker =
        registry.enlist(pool, thread, bodies.isIdle(thread) ? null : kinds.ofStack(frames));
    Object taskQueue = taskQueueServedBy(thread);
    if (worker != null && taskQueue != null) {
      track(taskQueue, (Source) pool.source, now);
      worker.orderedTasks = new WeakReference<>(taskQueue);
    }
  }

  private @Nullable Worker currentWorker(long now) {
    Thread thread = Thread.currentThread();
    Worker worker = registry.worker(thread);
    if (worker == null && isVertxThread(thread)) {
      worker = registry.enlist(poolOf(bodies.executorOf(thread), now), thread, null);
    }
    // Vert.x can be given another framework's executor, whose own hooks then measure it.
    return worker != null && worker.pool.source instanceof Source ? worker : null;
  }

  /** Virtual threads have no queue to wait in, and a custom executor has none that is known. */
  private @Nullable Pool poolOf(@Nullable Object executor, long now) {
    if (!(executor instanceof ThreadPoolExecutor threads)) {
      return null;
    }
    Pool pool = registry.pool(threads);
    return pool != null || threads.isTerminated()
        ? pool
        : registry.add(threads, new Source(new Line(threads.getQueue().size(), now)));
  }

  private @Nullable Ordered track(Object taskQueue, Source source, long now) {
    Ordered tasks = ordered.get(taskQueue);
    if (tasks == null) {
      return ordered.add(taskQueue, new Ordered(new Line(lengthOf(taskQueue), now), source));
    }
    tasks.source = source;
    return tasks;
  }

  /** Finds the task queue that a thread was working off before the attach, through its context. */
  private @Nullable Object taskQueueServedBy(Thread thread) {
    for (Object context = fields.get(thread, "context");
        context != null;
        context = fields.get(context, "delegate")) {
      for (Object holder : new Object[] {context, fields.get(context, "executor")}) {
        for (String name : TASK_QUEUES) {
          Object taskQueue = fields.get(holder, name);
          if (taskQueue != null && isServedBy(taskQueue, thread)) {
            return taskQueue;
          }
        }
      }
    }
    return null;
  }

  private boolean isServedBy(Object taskQueue, Thread thread) {
    return thread.equals(fields.get(taskQueue, "currentThread"));
  }

  private int lengthOf(Object taskQueue) {
    return fields.require(taskQueue, "tasks", Collection.class).size();
  }

  private static boolean isVertxThread(Thread thread) {
    for (Class<?> type = thread.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().endsWith(".VertxThread")) {
        return true;
      }
    }
    return false;
  }

  /** One task queue can feed several pools. Its backlog counts for the one that it fed last. */
  private static final class Ordered {
    final Line line;
    volatile Source source;

    Ordered(Line line, Source source) {
      this.line = line;
      this.source = source;
    }
  }

  private final class Source implements Pool.Source {
    private final Line line;

    Source(Line line) {
      this.line = line;
    }

    @Override
    public int size(Object executor) {
      return ((ThreadPoolExecutor) executor).getMaximumPoolSize();
    }

    @Override
    public Waiting waiting(Object executor, long now) {
      Waiting all = line.look(((ThreadPoolExecutor) executor).getQueue()::size, now);
      for (Map.Entry<Object, Ordered> entry : ordered.snapshot().entrySet()) {
        Object taskQueue = entry.getKey();
        Ordered tasks = entry.getValue();
        if (equals(tasks.source)) {
          all = all.plus(tasks.line.look(() -> lengthOf(taskQueue), now));
          if (tasks.line.isUnused()) {
            ordered.remove(taskQueue);
          }
        }
      }
      return all;
    }

    @Override
    public boolean isIdle(Object executor, Thread thread) {
      return bodies.isIdle(thread);
    }

    @Override
    public boolean isClosed(Object executor, boolean hasThreads) {
      return ((ThreadPoolExecutor) executor).isTerminated();
    }
  }
}
