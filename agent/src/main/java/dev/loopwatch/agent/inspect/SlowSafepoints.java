package dev.loopwatch.agent.inspect;

import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.event.Text;
import dev.loopwatch.core.guard.Health;
import java.util.function.LongSupplier;

/**
 * Explains a pause in which the JVM waited for a counted loop, for a safepoint that loopwatch did
 * not ask for. It may still have had a part in it: on Java 17 and 21, compiling any code, the
 * agent's too, makes the JVM stop all threads to tidy up. One thread calls it.
 */
public final class SlowSafepoints {
  private final boolean countedLoopsPoll = Safepoints.countedLoopsPoll();
  private final LongSupplier stoppingClock;
  private final Health health;
  private long stoppingBefore;

  /** The clock is {@link SafepointClock#stopping}. */
  public SlowSafepoints(LongSupplier stoppingClock, Health health) {
    this.stoppingClock = stoppingClock;
    this.health = health;
    this.stoppingBefore = stoppingClock.getAsLong();
  }

  /** Takes each stall, and tells of the first that is such a pause. */
  public void explain(Stall stall) {
    if (countedLoopsPoll || stall.loop() != null) {
      return;
    }
    long stopping = stoppingClock.getAsLong();
    double waitedMs = (stopping - stoppingBefore) / 1e6;
    stoppingBefore = stopping;
    if (stall.cause() == Cause.PAUSED && !stall.isOwn() && waitedMs >= stall.durationMs() / 2) {
      health.tellOnce(
          "slow safepoint",
          "the JVM stood still for "
              + Text.millis(stall.durationMs())
              + " while it waited for a thread to stop for a safepoint, as it does for a counted"
              + " loop under this collector. Any agent makes safepoints more frequent while its"
              + " code is being compiled; to end such pauses, "
              + Safepoints.POLLING_FLAGS);
    }
  }
}
