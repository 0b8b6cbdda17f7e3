package dev.loopwatch.agent.inspect;

import dev.loopwatch.agent.options.Stacks;
import dev.loopwatch.export.Health;
import dev.loopwatch.export.Text;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Decides whether all threads may be stopped for a stack now.
 *
 * <p>Stopping them takes as long as the slowest needs to notice. Under the Serial and Parallel
 * collectors a compiled counted loop notices only when it ends, and the others stand still until
 * then. So {@code safe}, and {@code auto} after a slow capture, stop threads only when none is
 * running Java code.
 */
final class Safepoints {
  static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Waiting this many times a pause keeps pauses under 1% of the time. */
  private static final int BACK_OFF_FACTOR = 100;

  private final boolean alwaysWary;
  private final boolean countedLoopsPoll;
  private final BooleanSupplier noJavaCodeRuns;
  private final LongSupplier nanoTime;
  private final Health health;
  private long waryUntil;

  Safepoints(
      Stacks mode,
      boolean countedLoopsPoll,
      BooleanSupplier noJavaCodeRuns,
      LongSupplier nanoTime,
      Health health) {
    this.alwaysWary = mode == Stacks.SAFE && !countedLoopsPoll;
    this.countedLoopsPoll = countedLoopsPoll;
    this.noJavaCodeRuns = noJavaCodeRuns;
    this.nanoTime = nanoTime;
    this.health = health;
    this.waryUntil = nanoTime.getAsLong();
  }

  boolean allowed() {
    boolean wary = alwaysWary || nanoTime.getAsLong() - waryUntil < 0;
    return !wary || noJavaCodeRuns.getAsBoolean();
  }

  void took(long pauseNanos) {
    if (pauseNanos < SLOW_NANOS) {
      return;
    }
    waryUntil = nanoTime.getAsLong() + pauseNanos * BACK_OFF_FACTOR;
    String remedy =
        countedLoopsPoll
            ? "stacks=off takes none"
            : "to avoid such pauses, use stacks=safe or start the JVM with"
                + " -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000";
    health.tellOnce(
        "slow stack",
        "taking a stack paused the JVM for "
            + Text.millis(pauseNanos / 1e6)
            + ", so fewer are taken for a while and some stalls will name no line; "
            + remedy);
  }
}
