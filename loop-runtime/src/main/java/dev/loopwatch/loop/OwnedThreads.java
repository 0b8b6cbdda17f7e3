package dev.loopwatch.loop;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The threads that a loop started, which end with it. Any thread may use this. */
final class OwnedThreads {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Set<Thread> threads = new HashSet<>();

  synchronized void start(Thread thread) {
    threads.removeIf(earlier -> !earlier.isAlive());
    thread.start();
    threads.add(thread);
  }

  /** Interrupts the threads, and gives them a second in all to end. */
  void end() {
    List<Thread> ending;
    synchronized (this) {
      ending = List.copyOf(threads);
    }
    ending.forEach(Thread::interrupt);
    boolean interrupted = Thread.interrupted();
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    try {
      for (Thread thread : ending) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
