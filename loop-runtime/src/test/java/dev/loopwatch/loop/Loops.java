package dev.loopwatch.loop;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** Ways for tests to run a loop that can't hang the build. */
final class Loops {
  static final Duration PATIENCE = ofSeconds(30);

  private Loops() {}

  static List<String> trace(BiConsumer<EventLoop, List<String>> main) {
    return trace(EventLoop.builder().poolSize(4), main);
  }

  /** Runs a loop until it ends by itself, and returns what its callbacks logged. */
  static List<String> trace(LoopBuilder builder, BiConsumer<EventLoop, List<String>> main) {
    List<String> log = Collections.synchronizedList(new ArrayList<>());
    assertTimeoutPreemptively(
        PATIENCE,
        () -> builder.build().run(loop -> main.accept(loop, log)),
        () -> "The loop did not end: " + log);
    return log;
  }

  static Timer repeat(EventLoop loop, Duration period, int times, Runnable body) {
    AtomicInteger left = new AtomicInteger(times);
    AtomicReference<Timer> timer = new AtomicReference<>();
    timer.set(
        loop.setInterval(
            period,
            () -> {
              if (left.decrementAndGet() == 0) {
                timer.get().cancel();
              }
              body.run();
            }));
    return timer.get();
  }

  /** Keeps the loop running until the condition holds, and then runs {@code next} on it. */
  static void when(EventLoop loop, BooleanSupplier condition, Runnable next) {
    loop.setTimeout(
        ofMillis(1), condition.getAsBoolean() ? next : () -> when(loop, condition, next));
  }

  static void block(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
