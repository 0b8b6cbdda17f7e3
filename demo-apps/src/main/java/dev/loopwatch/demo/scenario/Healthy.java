package dev.loopwatch.demo.scenario;

import dev.loopwatch.demo.http.Request;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The control: it uses the pool and timers, and has a slow route, but never blocks its loop. */
final class Healthy implements Service {
  private final EventLoop loop = EventLoop.create();
  private final Path page = TempFiles.holding("<p>All is well.</p>".repeat(100));

  Healthy() throws IOException {}

  @Override
  public Server start() {
    return Server.on(loop, () -> Map.of("/page", this::page, "/slow", this::slow));
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(
        Traffic.HEALTH,
        Traffic.get("/page", Duration.ofMillis(20)),
        Traffic.get("/slow?ms=300", Duration.ofMillis(200)));
  }

  private void page(Request request) {
    request.reply(
        loop.pool()
            .readFile(page)
            .thenCompose(loop.pool()::gzip)
            .then(zipped -> zipped.length + " bytes when zipped"));
  }

  private void slow(Request request) {
    loop.setTimeout(Duration.ofMillis(request.count("ms")), () -> request.reply("done"));
  }
}
