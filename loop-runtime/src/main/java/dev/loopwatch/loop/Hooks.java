package dev.loopwatch.loop;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** The callbacks that run in every idle phase, or in every prepare phase. */
final class Hooks {
  private record Hook(Runnable callback, AtomicBoolean active) {}

  private final List<Hook> hooks = new CopyOnWriteArrayList<>(); // Callbacks change it mid-phase.
  private final EventLoop loop;
  private final Phase phase;

  Hooks(EventLoop loop, Phase phase) {
    this.loop = loop;
    this.phase = phase;
  }

  Handle add(Runnable callback) {
    Hook hook = new Hook(callback, new AtomicBoolean(true));
    hooks.add(hook);
    return Handle.of(
        loop,
        () -> {
          hook.active.set(false);
          hooks.remove(hook);
        });
  }

  boolean isEmpty() {
    return hooks.isEmpty();
  }

  void runAll() {
    if (hooks.isEmpty()) {
      return;
    }
    for (Hook hook : hooks) {
      if (hook.active.get()) {
        loop.callbacks.run(phase, hook.callback);
      }
    }
  }
}
