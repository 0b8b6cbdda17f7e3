package dev.loopwatch.core.measure;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells which loops have not left poll since a look found them idle, by their index.
 *
 * <p>The watchdog wakes to cold caches, and a whole look at a loop misses them a dozen times. This
 * reads one word of each loop, its ledger, which every turn away from poll changes.
 */
final class IdleLoops {
  /** No ledger ever holds this. */
  private static final long NOT_IDLE = Long.MIN_VALUE;

  private final AtomicLong[] ledgers;
  private final long[] whenIdle;

  IdleLoops(List<WatchedLoop> loops) {
    ledgers = new AtomicLong[loops.size()];
    Arrays.setAll(ledgers, i -> loops.get(i).probe().ledger());
    whenIdle = new long[ledgers.length];
    Arrays.fill(whenIdle, NOT_IDLE);
  }

  /** Returns the first loop from {@code index} on that needs a look, or the number of loops. */
  int nextToLookAt(int index) {
    int next = index;
    while (next < ledgers.length && ledgers[next].get() == whenIdle[next]) {
      next++;
    }
    return next;
  }

  boolean allStayedIdle() {
    return nextToLookAt(0) == ledgers.length;
  }

  /** Reads the ledger first, so that whatever the look then misses shows as a change. */
  void beforeLook(int index) {
    long ledger = ledgers[index].get();
    whenIdle[index] = ledger >= 0 ? ledger : NOT_IDLE;
  }

  void foundBusy(int index) {
    whenIdle[index] = NOT_IDLE;
  }

  /** Has every loop looked at next time. */
  void forget() {
    Arrays.fill(whenIdle, NOT_IDLE);
  }
}
