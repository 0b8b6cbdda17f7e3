package dev.loopwatch.demo.scenario;

import dev.loopwatch.demo.http.Request;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A handler keeps checking whether an export is ready. No single callback is slow. */
final class TickStarvation implements Service {
  private final EventLoop loop = EventLoop.create();
  private final boolean fixed;

  TickStarvation(boolean fixed) {
    this.fixed = fixed;
  }

  @Override
  public Server start() {
    return Server.on(loop, () -> Map.of("/export", this::export));
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(Traffic.HEALTH, Traffic.get("/export?ms=3000", Duration.ofSeconds(10)));
  }

  private void export(Request request) {
    check(request, System.nanoTime() + Duration.ofMillis(request.count("ms")).toNanos());
  }

  private void check(Request request, long readyAt) {
    if (System.nanoTime() - readyAt >= 0) {
      request.reply("ready");
    } else if (fixed) {
      loop.setImmediate(() -> check(request, readyAt));
    } else {
      loop.nextTick(() -> check(request, readyAt)); // blocks
    }
  }
}
