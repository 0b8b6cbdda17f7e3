package dev.loopwatch.core.blocking;

import dev.loopwatch.core.diagnose.Causes;
import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.Blame;
import dev.loopwatch.core.stack.Frames;
import dev.loopwatch.core.stack.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Gives a call its cause and its line, by the rules for a stall's sample, and mutes it or not. */
public final class CallJudge {
  private final AppCode app;
  private final Predicate<Blame> isIgnored;
  private final Consumer<List<StackTraceElement>> study;
  private final Unavoidable unavoidable;

  /** {@code study} finds out what {@code app} needs to know of a stack's classes. */
  public CallJudge(
      AppCode app, Predicate<Blame> isIgnored, Consumer<List<StackTraceElement>> study) {
    this.app = app;
    this.isIgnored = isIgnored;
    this.study = study;
    this.unavoidable = new Unavoidable(app);
  }

  /**
   * Has no verdict on the loop's own wait for work, on what another hook of ours did, or on a wait
   * that is counted already.
   */
  Optional<CallVerdict> judge(Caller caller) {
    List<StackTraceElement> frames = Frames.trim(caller.stack().frames(), app.known());
    if (app.known().isPolling(frames) || Frames.isInHook(frames)) {
      return Optional.empty();
    }
    study.accept(frames);
    Blame blame = app.blame(frames);
    if (blame == null) {
      return Optional.empty();
    }
    Thread.State state =
        caller.target() == Caller.Target.MONITOR ? Thread.State.BLOCKED : Thread.State.WAITING;
    Snapshot snapshot =
        new Snapshot(frames, false, state, null, caller.target() != Caller.Target.NOTHING);
    Cause cause = Causes.of(snapshot, blame, app.known());
    boolean librarysLock = cause == Cause.LOCK && unavoidable.isLibrarysLock(frames);
    boolean heldLong = librarysLock && holderBlocks(caller);
    if (caller.target() == Caller.Target.HOOKED_LOCK && !heldLong) {
      return Optional.empty();
    }
    boolean muted =
        (librarysLock && !heldLong)
            || unavoidable.covers(caller, cause, frames)
            || isIgnored.test(blame);
    return Optional.of(
        new CallVerdict(cause, blame, muted, List.copyOf(app.withTrueLines(frames))));
  }

  /**
   * Queues, pools and caches hold their locks for a few instructions. A long wait for one may only
   * say that its holder lost its core, so what counts is what the holder does.
   */
  private boolean holderBlocks(Caller waiter) {
    CallStack holder = waiter.behind();
    return holder != null
        && judge(new Caller(holder, Caller.Target.NOTHING, null, null))
            .filter(call -> !call.muted() && !call.blame().library())
            .filter(call -> call.cause().isBlockingCall() && call.cause() != Cause.LOCK)
            .isPresent();
  }
}
