package com.example.faults;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The instant at which a fault ends, so that it lasts as long on a slow machine as on a fast. */
record Deadline(long nanoTime) {
  static Deadline in(long millis) {
    return new Deadline(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis));
  }

  boolean ahead() {
    return nanoTime - System.nanoTime() > 0;
  }

  /** Runs a short action on another thread when the time is up. */
  void then(Runnable action) {
    CompletableFuture.delayedExecutor(
            nanoTime - System.nanoTime(), TimeUnit.NANOSECONDS, Runnable::run)
        .execute(action);
  }
}
