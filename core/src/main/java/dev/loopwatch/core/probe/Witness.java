package dev.loopwatch.core.probe;

import dev.loopwatch.core.evidence.Slice;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The one thread of a full scheduler whose clock and stacks stand for all. Its threads take turns
 * at that, and their CPU clocks are joined into one. The watchdog writes it.
 */
final class Witness {
  /** Turns last this share of the time so far, so that a long stall takes few more stacks. */
  private static final int TURNS = 4;

  private record Turn(Thread thread, long since, long clockOffset) {}

  private final long shortestTurn;
  private volatile @Nullable Turn turn;
  private long firstTurnAt;

  Witness(long shortestTurn) {
    this.shortestTurn = shortestTurn;
  }

  /** Passes the turn on if it is over, and returns whose it is. {@code busy} is not empty. */
  Thread choose(List<Thread> busy, long now, ToLongFunction<Thread> cpuClock) {
    Turn last = turn;
    if (last == null) {
      firstTurnAt = now;
      turn = new Turn(busy.get(0), now, 0);
      return busy.get(0);
    }
    boolean isOver = now - last.since >= Math.max(shortestTurn, (now - firstTurnAt) / TURNS);
    if (busy.contains(last.thread) && !(isOver && busy.size() > 1)) {
      return last.thread;
    }
    Thread next = after(last.thread, busy);
    // One more, since a clock that stands still means one and the same wait.
    turn = new Turn(next, now, cpu(cpuClock) + 1 - cpuClock.applyAsLong(next));
    return next;
  }

  /** Returns whose turn follows that of {@code thread}, which need not be busy any more. */
  static Thread after(Thread thread, List<Thread> busy) {
    return busy.get((busy.indexOf(thread) + 1) % busy.size());
  }

  void dismiss() {
    turn = null;
  }

  @Nullable Thread thread() {
    Turn now = turn;
    return now == null ? null : now.thread;
  }

  long cpu(ToLongFunction<Thread> cpuClock) {
    Turn now = turn;
    long own = now == null ? Slice.UNKNOWN : cpuClock.applyAsLong(now.thread);
    return now == null || own < 0 ? Slice.UNKNOWN : own + now.clockOffset;
  }
}
