package dev.loopwatch.demo.scenario;

import dev.loopwatch.demo.http.Request;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import dev.loopwatch.loop.Promise;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A retry looks asynchronous, but its promise is always settled already, so nothing ever waits. */
final class PromiseStarvation implements Service {
  private final EventLoop loop = EventLoop.create();
  private final boolean fixed;

  PromiseStarvation(boolean fixed) {
    this.fixed = fixed;
  }

  @Override
  public Server start() {
    return Server.on(loop, () -> Map.of("/lease", this::lease));
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(Traffic.HEALTH, Traffic.get("/lease?ms=3000", Duration.ofSeconds(10)));
  }

  private void lease(Request request) {
    Duration heldFor = Duration.ofMillis(request.count("ms"));
    new Retry(request, System.nanoTime() + heldFor.toNanos()).attempt();
  }

  private final class Retry {
    private final Request request;
    private final long freeAt;

    Retry(Request request, long freeAt) {
      this.request = request;
      this.freeAt = freeAt;
    }

    void attempt() {
      Promise.resolved(loop, System.nanoTime() - freeAt >= 0).thenAccept(this::next); // blocks
    }

    private void next(boolean granted) {
      if (granted) {
        request.reply("granted");
      } else if (fixed) {
        loop.setImmediate(this::attempt);
      } else {
        attempt();
      }
    }
  }
}
