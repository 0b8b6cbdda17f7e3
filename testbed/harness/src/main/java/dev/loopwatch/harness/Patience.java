package dev.loopwatch.harness;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;

/** How long the harness waits for anything. It is generous, since only a failing test pays. */
public final class Patience {
  public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("harness.patience", 60));

  private Patience() {}

  /** Returns Awaitility set to this limit, for a test's own conditions. */
  public static ConditionFactory await() {
    return Awaitility.await()
        .atMost(LIMIT)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25));
  }

  /** Waits until {@code probe} has a value, or fails with {@code complaint}. */
  static <T> T awaitValue(Supplier<Optional<T>> probe, Supplier<String> complaint) {
    try {
      return await().until(probe::get, Optional::isPresent).orElseThrow();
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(complaint.get(), e);
    }
  }
}
