package dev.loopwatch.core.diagnose;

import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Owner;
import dev.loopwatch.core.evidence.Callback;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.Blame;
import dev.loopwatch.core.stack.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A sample with what it says taken alone.
 *
 * @param cause what its stack shows; {@link Cause#CPU} means only that the thread could run
 */
record Reading(Sample sample, Cause cause, @Nullable Blame blame) {
  static Reading of(Sample sample, AppCode app) {
    Blame blame = app.blame(Causes.withoutRegexInput(sample.snapshot()));
    return new Reading(sample, Causes.of(sample.snapshot(), blame, app.known()), blame);
  }

  Snapshot snapshot() {
    return sample.snapshot();
  }

  boolean hasStack() {
    return snapshot().hasStack();
  }

  long at() {
    return (sample.askedAt() + sample.takenBy()) / 2;
  }

  long restingCpu() {
    return sample.restingCpu();
  }

  boolean isRunnable() {
    return snapshot().state() == Thread.State.RUNNABLE;
  }

  /** Tells whether it is in a call that waits by its nature. */
  boolean blocks() {
    return cause.isBlockingCall() || cause == Cause.GC;
  }

  /**
   * Tells whether it can stand for the wait that it was taken in. A thread counts as runnable while
   * it blocks in native code, faults in a page, or waits for another's static initialiser.
   */
  boolean mayWait() {
    return waitsAgainAndAgain() || sample.rested();
  }

  /** Tells whether it can also stand for short waits that it was not taken in. */
  boolean waitsAgainAndAgain() {
    return blocks() || cause == Cause.CLASS_LOADING || !isRunnable();
  }

  Cause whileComputing() {
    return switch (cause) {
      case SLEEP, LOCK, WAIT -> Cause.CPU;
      // A channel that uses a core and never waits is as good as non-blocking.
      case SOCKET_IO -> Causes.usesChannel(snapshot().frames()) ? Cause.CPU : cause;
      default -> cause;
    };
  }

  Cause whileWaiting() {
    return cause == Cause.CPU || cause == Cause.REGEX ? Cause.UNKNOWN : cause;
  }

  /** With no stack either, a runnable thread may as well be blocked in a read. */
  Cause withNoClock() {
    return cause == Cause.CPU && !snapshot().hasStack() ? Cause.UNKNOWN : cause;
  }

  boolean inApplication() {
    return blame != null && !blame.library();
  }

  /**
   * Returns the running callback. Frameworks and other agents wrap callbacks in their own, so one
   * of those is named after the class by which the application's code was entered.
   */
  @Nullable Callback callback(AppCode app) {
    Callback named = sample.callback();
    if (named == null || app.ownsCallback(named.name()) || blame == null || snapshot().topOnly()) {
      return named;
    }
    String owner = Owner.of(blame.culprit().className());
    // Of a method reference into a library, the lambda's class is the only trace.
    return app.known().aboveLoop(snapshot().frames()).stream()
        .filter(
            frame ->
                inApplication()
                    ? frame.getLineNumber() > 0 && frame.getClassName().startsWith(owner)
                    : Blame.isLambda(frame.getClassName()))
        .filter(frame -> app.ownsCallback(frame.getClassName()))
        .reduce((upper, lower) -> lower)
        .map(entered -> new Callback(named.phase(), Blame.callbackClass(entered)))
        .orElse(named);
  }
}
