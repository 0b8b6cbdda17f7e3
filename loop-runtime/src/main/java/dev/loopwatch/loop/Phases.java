package dev.loopwatch.loop;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** The main loop: the phases of an iteration, and what waits for each. */
final class Phases {
  /** The runtime's own steps for the pending phase. Each runs its callbacks itself. */
  final Queue<Runnable> pending = new ArrayDeque<>();

  /** The same for the close phase. */
  final List<Runnable> closing = new ArrayList<>();

  final Queue<Immediate> immediates = new ArrayDeque<>();
  final Hooks idle;
  final Hooks prepare;

  /** The immediates that keep the loop alive and keep poll from waiting. */
  int referencedImmediates;

  private final EventLoop loop;

  Phases(EventLoop loop) {
    this.loop = loop;
    idle = new Hooks(loop, Phase.IDLE);
    prepare = new Hooks(loop, Phase.PREPARE);
  }

  void runWhileAlive() {
    if (!goesOn()) {
      return;
    }
    loop.timers.runDue();
    do {
      iterate();
    } while (goesOn());
  }

  private void iterate() {
    runPending();
    idle.runAll();
    prepare.runAll();
    poll();
    runImmediates();
    runClosing();
    loop.timers.runDue();
  }

  private boolean goesOn() {
    if (loop.callbacks.isHalted() || Thread.currentThread().isInterrupted()) {
      return false;
    }
    return loop.references > 0 || hasWorkDue() || !loop.inbox.closeIfEmpty();
  }

  private boolean hasWorkDue() {
    return referencedImmediates > 0 || !pending.isEmpty() || !closing.isEmpty();
  }

  private void runPending() {
    for (int due = pending.size(); due > 0; due--) {
      pending.remove().run();
    }
  }

  private void poll() {
    boolean mayWait =
        loop.references > 0 && !hasWorkDue() && idle.isEmpty() && loop.inbox.isEmpty();
    long timeout = loop.activity.enterPoll(mayWait ? loop.timers.nanosUntilNext() : 0);
    loop.poller.await(timeout);
    loop.activity.leavePoll();
    loop.poller.dispatch();
    loop.inbox.runAll();
  }

  private void runImmediates() {
    for (int due = immediates.size(); due > 0; due--) {
      Runnable callback = immediates.remove().take();
      if (callback != null) {
        loop.callbacks.run(Phase.CHECK, callback);
      }
    }
  }

  private void runClosing() {
    int due = closing.size();
    if (due > 0) {
      for (int i = due - 1; i >= 0; i--) {
        closing.get(i).run();
      }
      closing.subList(0, due).clear();
    }
  }
}
