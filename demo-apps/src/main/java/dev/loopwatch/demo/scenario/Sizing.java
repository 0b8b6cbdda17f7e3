package dev.loopwatch.demo.scenario;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Fits work to the machine, so that a fault shows on a fast one and ends in time on a slow one. It
 * counts CPU time, which busy neighbours don't stretch, and warms the code as it goes.
 */
final class Sizing {
  private static final long SAMPLE_NANOS = Duration.ofMillis(30).toNanos();
  private static final int SAMPLES = 12;

  /** Work of a given size. */
  interface Work {
    void run(int size) throws IOException;
  }

  private Sizing() {}

  /** Returns the size at which work, whose time is in proportion to it, takes {@code wanted}. */
  static int proportional(Duration wanted, Work work) throws IOException {
    int size = 100;
    double best = 0;
    // Code gets faster as it is compiled, so the best rate is the one that will hold.
    for (int i = 0; i < SAMPLES; i++) {
      best = Math.max(best, (double) size / nanos(work, size));
      size = (int) Math.min(size * 20L, Math.max(1, (long) (best * SAMPLE_NANOS)));
    }
    return (int) Math.max(1, best * wanted.toNanos());
  }

  /** Returns the least size at which work that doubles with each step takes {@code wanted}. */
  static int exponential(Duration wanted, int maxSize, Work work) throws IOException {
    int size = 1;
    while (size < maxSize && nanos(work, size) < wanted.toNanos()) {
      size++;
    }
    return size;
  }

  private static long nanos(Work work, int size) throws IOException {
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    work.run(size);
    return Math.max(1, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
  }
}
