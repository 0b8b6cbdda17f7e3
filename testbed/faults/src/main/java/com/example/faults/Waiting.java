package com.example.faults;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;

/** Faults that wait for time to pass, or for another thread. */
final class Waiting {
  static final List<Fault> FAULTS =
      List.of(
          Fault.healthy("none", (millis, loop) -> {}),
          Fault.of("sleep", "sleep", (millis, loop) -> sleep(millis)),
          Fault.of("stuck", "wait", (millis, loop) -> stuck()).cold(),
          Fault.healthy("release", (millis, loop) -> release()));

  private static volatile CountDownLatch gate = new CountDownLatch(1);

  private Waiting() {}

  private static void sleep(long millis) throws InterruptedException {
    Thread.sleep(millis); // blame: sleep
  }

  private static void stuck() throws InterruptedException, TimeoutException {
    if (!gate.await(60, SECONDS)) { // blame: stuck
      throw new TimeoutException("Nobody ran the fault release");
    }
  }

  private static synchronized void release() {
    CountDownLatch shut = gate;
    gate = new CountDownLatch(1);
    shut.countDown();
  }
}
