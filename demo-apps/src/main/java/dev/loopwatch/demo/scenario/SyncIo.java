package dev.loopwatch.demo.scenario;

import dev.loopwatch.demo.http.Request;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A catalogue reads its template from disk again for every item. */
final class SyncIo implements Service {
  private final EventLoop loop = EventLoop.create();
  private final Path template = TempFiles.holding("<li>an item</li>");
  private final boolean fixed;
  private final int items;

  SyncIo(boolean fixed) throws IOException {
    this.fixed = fixed;
    items = Sizing.proportional(Duration.ofMillis(250), this::render);
  }

  @Override
  public Server start() {
    return Server.on(loop, () -> Map.of("/catalogue", this::catalogue));
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(Traffic.HEALTH, Traffic.get("/catalogue?items=" + items, Duration.ofSeconds(1)));
  }

  private void catalogue(Request request) throws IOException {
    int requested = request.count("items");
    if (fixed) {
      request.reply(loop.pool().submit("file", () -> render(requested)));
    } else {
      request.reply(render(requested));
    }
  }

  private String render(int count) throws IOException {
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += Files.readAllBytes(template).length; // blocks
    }
    return "a page of " + bytes + " bytes";
  }
}
