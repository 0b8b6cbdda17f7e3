package com.example.faults;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.Executor;

/** Faults made of many tasks, none of them slow. They go on after the call has returned. */
final class Queueing {
  static final List<Fault> FAULTS =
      List.of(
          Fault.of("flood", "task-flood", Queueing::flood).warmed(),
          retrying("resubmit", 100_000).warmed(),
          retrying("resubmit-slowly", 2_000_000));

  private static final BigInteger TOTAL = BigInteger.valueOf(7).pow(600);
  private static final String[] SHOWN = {""};

  private Queueing() {}

  private static Fault retrying(String name, long nanosEach) {
    return Fault.of(
        name,
        "starvation",
        (millis, loop) -> loop.execute(new Retry(nanosEach, Deadline.in(millis), loop)));
  }

  /** Queues five tasks a millisecond, each with its own share of the time. */
  private static void flood(long millis, Executor loop) {
    long start = System.nanoTime();
    for (long i = 1; i <= millis * 5; i++) {
      loop.execute(new Item(new Deadline(start + i * 200_000)));
    }
  }

  private static void work(long endNanos) {
    do {
      SHOWN[0] = TOTAL.toString(); // blame: flood resubmit resubmit-slowly
    } while (endNanos - System.nanoTime() > 0);
  }

  private record Item(Deadline end) implements Runnable {
    @Override
    public void run() {
      work(end.nanoTime());
    }
  }

  private record Retry(long nanosEach, Deadline end, Executor loop) implements Runnable {
    @Override
    public void run() {
      work(System.nanoTime() + nanosEach);
      if (end.ahead()) {
        loop.execute(this);
      }
    }
  }
}
