package dev.loopwatch.core.measure;

import dev.loopwatch.core.probe.Nap;

/** Says when the watchdog looks: at every step, and less often while every loop waits in poll. */
public final class Pace {
  private final Watchdog watchdog;
  private final Nap nap;
  private final long start;
  private final long step;
  private long plannedAt;
  private long due;

  public Pace(Watchdog watchdog, Nap nap, long start, long step) {
    this.watchdog = watchdog;
    this.nap = nap;
    this.start = start;
    this.step = step;
  }

  public Watchdog watchdog() {
    return watchdog;
  }

  /** Plans the next look, and returns when it is due. */
  public long plan(long now) {
    plannedAt = now;
    due = stepAfter(now);
    if (watchdog.mayRestUntil() > due) {
      nap.begin();
      // Asked again, since a loop that woke before this line found no nap to end.
      due = Math.max(due, watchdog.mayRestUntil());
    }
    return due;
  }

  /** Returns when the look is due. Whatever has woken the watchdog has ended its nap. */
  public long dueOnWaking(long now) {
    nap.end();
    if (now < due) {
      due = stepAfter(now);
    }
    watchdog.meantToSleep(Math.max(step, due - plannedAt));
    return due;
  }

  /** Steps keep to their grid, but time that the watchdog spent working is not lateness. */
  private long stepAfter(long now) {
    return start + ((now - start) / step + 1) * step;
  }
}
