package dev.loopwatch.loop;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs users' code: one callback, then the ticks and microtasks, under one error policy. */
final class Callbacks {
  private final TickQueue ticks = new TickQueue();
  private final TickQueue microtasks = new TickQueue();
  private final Queue<Promise<?>> rejected = new ArrayDeque<>();
  private @Nullable Consumer<Throwable> exceptionHandler;
  private @Nullable Consumer<Throwable> rejectionHandler;
  private @Nullable Throwable failure;
  private long depth;

  /** Any thread may set this. From then on no callback starts. */
  private volatile boolean halted;

  /** Runs a callback and everything that it queues. */
  void run(Phase phase, Runnable task) {
    call(phase, 0, task);
    drain();
  }

  void run(Phase phase, Object origin, Runnable body) {
    run(phase, new Wrapped(origin, body));
  }

  /** Runs a callback alone. The caller must {@link #drain} afterwards. */
  void call(Phase phase, long depth, Runnable task) {
    if (!halted) {
      Throwable thrown = invoke(phase, depth, Wrapped.originOf(task), task);
      if (thrown != null) {
        uncaught(phase, thrown);
      }
    }
  }

  /**
   * Returns what the body threw, if anything. Profilers rely on every callback passing through
   * here, never nested, with the user's own object as {@code origin}.
   */
  @Nullable Throwable invoke(Phase phase, long depth, Object origin, Runnable body) {
    this.depth = depth;
    try {
      body.run();
      return null;
    } catch (Throwable thrown) {
      return thrown;
    } finally {
      this.depth = 0;
    }
  }

  void drain() {
    while (!halted) {
      if (!ticks.isEmpty() || !microtasks.isEmpty()) {
        drain(ticks, Phase.NEXT_TICK);
        drain(microtasks, Phase.MICROTASK);
      } else if (!rejected.isEmpty()) {
        reportIfUnhandled(rejected.remove());
      } else {
        return;
      }
    }
  }

  private void drain(TickQueue queue, Phase phase) {
    while (!queue.isEmpty() && !halted) {
      call(phase, queue.firstDepth(), queue.removeFirst());
    }
  }

  private void reportIfUnhandled(Promise<?> promise) {
    Throwable reason = promise.unhandledReason();
    if (reason != null) {
      report(Phase.MICROTASK, rejectionHandler, reason);
    }
  }

  /** Delivers an error that no callback threw. With no listener it is an uncaught exception. */
  void raise(Phase phase, @Nullable Consumer<Throwable> listener, Throwable error) {
    report(phase, listener, error);
    drain();
  }

  private void report(Phase phase, @Nullable Consumer<Throwable> listener, Throwable error) {
    if (listener != null) {
      call(phase, 0, new Wrapped(listener, () -> listener.accept(error)));
    } else if (!halted) {
      uncaught(phase, error);
    }
  }

  /** Gives an error to the user's handler. If there is none, or it throws, the loop ends. */
  private void uncaught(Phase phase, Throwable thrown) {
    Consumer<Throwable> handler = exceptionHandler;
    Throwable fatal =
        handler == null ? thrown : invoke(phase, 0, handler, () -> handler.accept(thrown));
    if (fatal != null) {
      if (!fatal.equals(thrown)) {
        fatal.addSuppressed(thrown);
      }
      failure = fatal;
      halted = true;
    }
  }

  void nextTick(Runnable task) {
    ticks.add(task, depth + 1);
  }

  void queueMicrotask(Runnable task) {
    microtasks.add(task, depth + 1);
  }

  /** Notes a rejection that has until both queues are empty to find a handler. */
  void watchRejection(Promise<?> promise) {
    rejected.add(promise);
  }

  void onUncaughtException(Consumer<Throwable> handler) {
    exceptionHandler = handler;
  }

  void onUnhandledRejection(Consumer<Throwable> handler) {
    rejectionHandler = handler;
  }

  long depth() {
    return depth;
  }

  void halt() {
    halted = true;
  }

  boolean isHalted() {
    return halted;
  }

  /** The error that ended the loop, if one did. */
  @Nullable Throwable failure() {
    return failure;
  }
}
