package dev.loopwatch.agent.watch;

import dev.loopwatch.core.guard.Lazy;
import dev.loopwatch.core.sample.Camera;
import dev.loopwatch.core.sample.Urgency;
import java.util.List;
import java.util.function.Supplier;

/** A camera that is made when it is prepared, or else for its first shot. */
final class LateCamera implements Camera {
  private final Lazy<Camera> camera;

  LateCamera(Supplier<Camera> maker) {
    camera = new Lazy<>(maker);
  }

  void prepare() {
    camera.get();
  }

  @Override
  public Shot glance(List<Thread> threads) {
    return camera.get().glance(threads);
  }

  @Override
  public Shot take(List<Thread> threads, Urgency urgency, int depth) {
    return camera.get().take(threads, urgency, depth);
  }
}
