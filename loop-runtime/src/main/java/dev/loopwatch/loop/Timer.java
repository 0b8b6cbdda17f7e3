package dev.loopwatch.loop;

import org.jspecify.annotations.Nullable;

/** A timeout or an interval, from {@link EventLoop#setTimeout} or {@link EventLoop#setInterval}. */
public final class Timer {
  private final EventLoop loop;

  /** Nanoseconds between runs, or 0 for a timeout. */
  final long period;

  /** Null once finished or cancelled, so that a dead timer in the heap holds on to nothing. */
  @Nullable Runnable callback;

  /** Orders equal deadlines. */
  long sequence;

  boolean inHeap;
  private boolean referenced = true;

  Timer(EventLoop loop, long period, Runnable callback) {
    this.loop = loop;
    this.period = period;
    this.callback = callback;
  }

  /** Prevents any further run. Does nothing if the timer has finished. */
  public void cancel() {
    loop.checkThread();
    if (callback != null) {
      finish();
      loop.timers.cancelled(this);
    }
  }

  /** Makes this timer keep the loop alive, as it does at first. Returns this timer. */
  public Timer ref() {
    return reference(true);
  }

  /** Lets the loop end without waiting for this timer. Returns this timer. */
  public Timer unref() {
    return reference(false);
  }

  /** Returns false after {@link #unref}. */
  public boolean hasRef() {
    loop.checkThread();
    return referenced;
  }

  private Timer reference(boolean wanted) {
    loop.checkThread();
    if (callback != null && referenced != wanted) {
      loop.references += wanted ? 1 : -1;
    }
    referenced = wanted;
    return this;
  }

  void finish() {
    callback = null;
    if (referenced) {
      loop.references--;
    }
  }
}
