package dev.loopwatch.export;

import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs one exporter on a thread of its own, behind a bounded queue, so that a destination which is
 * slow or hangs delays neither the watchdog nor another exporter.
 */
public final class ExportQueue {
  /** Several intervals of a thousand loops. */
  static final int MAX_INTERVALS = 4096;

  /**
   * Stalls hold stacks, so fewer fit. They have room of their own: intervals can't crowd them out.
   */
  static final int MAX_OTHERS = 1024;

  /** Looked up now, because looking up a class takes heap. */
  private static final Class<?> FULL_HEAP = OutOfMemoryError.class;

  private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long INTERRUPT_GRACE_MILLIS = 100;

  private final String name;
  private final Health health;
  private final Queue<Event> events = new ConcurrentLinkedQueue<>();
  private final AtomicInteger intervals = new AtomicInteger();
  private final AtomicInteger others = new AtomicInteger();
  private final Thread thread;
  private volatile boolean closing;
  private volatile boolean abandoned;

  /**
   * Prepares a queue. Once started, its thread calls {@code factory}, which may be slow or fail.
   */
  public ExportQueue(String name, Health health, Callable<? extends Exporter> factory) {
    this.name = name;
    this.health = health;
    this.thread = Threads.daemon(name, health, () -> run(factory));
  }

  public void start() {
    thread.start();
  }

  /** Queues an event, or counts it as dropped. Any thread may call this; it never blocks. */
  public void offer(Event event) {
    if (closing) {
      return;
    }
    AtomicInteger queued = counterOf(event);
    int limit = queued == intervals ? MAX_INTERVALS : MAX_OTHERS;
    if (queued.incrementAndGet() > limit && !(event instanceof Stop)) {
      queued.decrementAndGet();
      health.dropped(name, 1);
      return;
    }
    events.add(event);
    LockSupport.unpark(thread);
  }

  /** Asks the thread to export what is queued, close the exporter and end. */
  public void beginClose() {
    closing = true;
    LockSupport.unpark(thread);
  }

  /** Waits for the thread until {@code deadline} on {@link System#nanoTime}, then interrupts it. */
  public void awaitClose(long deadline) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
    abandoned = true;
    thread.interrupt();
    TimeUnit.NANOSECONDS.timedJoin(
        thread,
        deadline + TimeUnit.MILLISECONDS.toNanos(INTERRUPT_GRACE_MILLIS) - System.nanoTime());
  }

  private void run(Callable<? extends Exporter> factory) {
    Exporter exporter = create(factory);
    if (exporter == null) {
      closing = true;
      events.clear();
      return;
    }
    long nextTick = System.nanoTime() + TICK_NANOS;
    while (!abandoned && (!closing || !events.isEmpty())) {
      try {
        if (System.nanoTime() - nextTick >= 0) {
          nextTick = System.nanoTime() + TICK_NANOS;
          exporter.tick();
        }
        exportOrWait(exporter, nextTick);
      } catch (Throwable failure) {
        health.error(name, failure);
      }
    }
    if (!events.isEmpty()) {
      health.dropped(name, events.size());
    }
    try {
      exporter.close();
    } catch (Throwable failure) {
      health.error(name, failure);
    }
  }

  /** Waits out a full heap, which passes. Any other failure turns the exporter off. */
  private @Nullable Exporter create(Callable<? extends Exporter> factory) {
    while (!abandoned) {
      try {
        return factory.call();
      } catch (Throwable failure) {
        if (failure.getClass() != FULL_HEAP) {
          health.error(name, "off, because it could not start: " + failure);
          break;
        }
        health.error(name, failure);
        parkUntil(System.nanoTime() + TICK_NANOS);
      }
    }
    return null;
  }

  private void exportOrWait(Exporter exporter, long nextTick) {
    Event event = events.poll();
    if (event == null) {
      if (!closing) {
        parkUntil(nextTick);
      }
      return;
    }
    counterOf(event).decrementAndGet();
    try {
      exporter.export(event);
    } catch (Throwable failure) {
      health.error(name, failure);
      health.dropped(name, 1);
    }
  }

  private AtomicInteger counterOf(Event event) {
    return event instanceof Interval || event instanceof PoolInterval ? intervals : others;
  }

  private static void parkUntil(long instant) {
    // Only an interrupt during close means anything; another would make parking spin.
    Thread.interrupted();
    LockSupport.parkNanos(instant - System.nanoTime());
  }
}
