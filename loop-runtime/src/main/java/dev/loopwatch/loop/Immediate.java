package dev.loopwatch.loop;

import org.jspecify.annotations.Nullable;

/** A callback waiting for the check phase, from {@link EventLoop#setImmediate}. */
public final class Immediate {
  private final EventLoop loop;
  private @Nullable Runnable callback;
  private boolean referenced = true;

  Immediate(EventLoop loop, Runnable callback) {
    this.loop = loop;
    this.callback = callback;
    loop.phases.referencedImmediates++;
  }

  /** Prevents the run. Does nothing if it has begun. */
  public void cancel() {
    loop.checkThread();
    take();
  }

  /** Undoes {@link #unref}. Returns this immediate. */
  public Immediate ref() {
    return reference(true);
  }

  /** Lets the loop wait in poll, or end, without running this first. Returns this immediate. */
  public Immediate unref() {
    return reference(false);
  }

  /** Returns false after {@link #unref}. */
  public boolean hasRef() {
    loop.checkThread();
    return referenced;
  }

  private Immediate reference(boolean wanted) {
    loop.checkThread();
    if (callback != null && referenced != wanted) {
      loop.phases.referencedImmediates += wanted ? 1 : -1;
    }
    referenced = wanted;
    return this;
  }

  /** Finishes this immediate, and returns its callback unless it had finished already. */
  @Nullable Runnable take() {
    Runnable taken = callback;
    callback = null;
    if (taken != null && referenced) {
      loop.phases.referencedImmediates--;
    }
    return taken;
  }
}
