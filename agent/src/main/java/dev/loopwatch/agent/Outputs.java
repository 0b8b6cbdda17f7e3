package dev.loopwatch.agent;

import dev.loopwatch.core.control.Outlet;
import dev.loopwatch.core.event.Event;
import dev.loopwatch.core.event.Exporter;
import dev.loopwatch.core.event.Interval;
import dev.loopwatch.core.event.PoolInterval;
import dev.loopwatch.core.event.Stop;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.export.ExportQueue;
import dev.loopwatch.export.console.ConsoleExporter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Hands each event to every exporter's queue. Any thread may publish, and that never blocks. */
final class Outputs {
  /** With the waits around it, this keeps a shutdown within two seconds. */
  private static final long FLUSH_NANOS = TimeUnit.MILLISECONDS.toNanos(1250);

  private static final long LAST_WORDS_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Identity identity;
  private final Health health = new Health(this::toConsole);
  private final boolean showStalls;
  private final ExportQueue console = new ExportQueue("console", health);
  private final List<ExportQueue> others = new CopyOnWriteArrayList<>();
  private boolean closed;

  Outputs(Identity identity, boolean showStalls) {
    this.identity = identity;
    this.showStalls = showStalls;
  }

  Health health() {
    return health;
  }

  void start() {
    // Not System.err: the application may hold its lock, or have pointed it at a logger.
    console.start(() -> new ConsoleExporter(new FileOutputStream(FileDescriptor.err), showStalls));
  }

  synchronized Outlet open(String name) {
    if (closed) {
      throw new IllegalStateException("the agent is stopping");
    }
    ExportQueue queue = new ExportQueue(name, health);
    Outlet outlet = new Opened(queue);
    queue.offer(identity.startEvent());
    others.add(queue);
    return outlet;
  }

  void publish(Event event) {
    // The console shows no figures, and waking it for each loop's would cost an idle service.
    if (!(event instanceof Interval || event instanceof PoolInterval)) {
      toConsole(event);
    }
    for (ExportQueue queue : others) {
      queue.offer(event);
    }
  }

  /** Has the exporters pass on what they hold back, and does not wait for that. */
  void beginFlush() {
    others.forEach(ExportQueue::beginFlush);
  }

  /**
   * Flushes all exporters side by side, and the console last, so that it can tell of the others.
   */
  void close(long stopBegan) throws InterruptedException {
    synchronized (this) {
      closed = true;
    }
    publish(stopEvent());
    others.forEach(ExportQueue::beginClose);
    long deadline = Math.max(stopBegan + FLUSH_NANOS, System.nanoTime() + LAST_WORDS_NANOS);
    for (ExportQueue queue : others) {
      queue.awaitClose(deadline);
    }
    console.beginClose();
    console.awaitClose(deadline + LAST_WORDS_NANOS);
  }

  void toConsole(Event event) {
    console.offer(event);
  }

  private Stop stopEvent() {
    return new Stop(Instant.now(), health.dropped(), health.errors());
  }

  private final class Opened implements Outlet {
    private final ExportQueue queue;

    Opened(ExportQueue queue) {
      this.queue = queue;
    }

    @Override
    public void start(Callable<? extends Exporter> factory) {
      synchronized (Outputs.this) {
        if (closed) {
          throw new IllegalStateException("the agent is stopping");
        }
        queue.start(factory);
      }
    }

    @Override
    public void close() throws InterruptedException {
      if (others.remove(queue)) {
        queue.offer(stopEvent());
        queue.beginClose();
        queue.awaitClose(System.nanoTime() + FLUSH_NANOS);
      }
    }
  }
}
