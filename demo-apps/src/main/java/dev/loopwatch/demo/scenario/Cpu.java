package dev.loopwatch.demo.scenario;

import dev.loopwatch.demo.http.Route;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import dev.loopwatch.loop.WorkerLoopPool;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A report simulates many days of demand. */
final class Cpu implements Service {
  private static final int WORKERS = 2;

  private final EventLoop loop = EventLoop.create();
  private final boolean fixed;
  private final int days;

  Cpu(boolean fixed) throws IOException {
    this.fixed = fixed;
    days = Sizing.proportional(Duration.ofMillis(300), Cpu::report);
  }

  @Override
  public Server start() {
    return Server.on(loop, () -> Map.of("/report", fixed ? onWorkers() : onTheLoop()));
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(Traffic.HEALTH, Traffic.get("/report?days=" + days, Duration.ofSeconds(1)));
  }

  private static Route onTheLoop() {
    return request -> request.reply(report(request.count("days")));
  }

  private Route onWorkers() {
    WorkerLoopPool workers = WorkerLoopPool.start(loop, WORKERS);
    return request -> {
      int requested = request.count("days");
      request.reply(workers.submit(() -> report(requested)));
    };
  }

  private static String report(int days) {
    Random demand = new Random(days);
    double peak = demand.doubles(days).map(Math::cbrt).max().orElse(0); // blocks
    return "the busiest day fills " + Math.round(100 * peak) + "% of the warehouse";
  }
}
