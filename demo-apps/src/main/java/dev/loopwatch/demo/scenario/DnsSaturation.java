package dev.loopwatch.demo.scenario;

import dev.loopwatch.demo.http.Request;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import dev.loopwatch.loop.Promise;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Each request looks up a name. Lookups get half of the pool, so slow ones queue. */
final class DnsSaturation implements Service {
  private static final String HOST = "shipping.test";

  private final NameServer nameServer = NameServer.start(Duration.ofMillis(150));
  private final EventLoop loop = EventLoop.builder().resolver(nameServer::askAndWait).build();
  private final UdpResolver overUdp = new UdpResolver(loop, nameServer.address());
  private final boolean fixed;

  DnsSaturation(boolean fixed) throws IOException {
    this.fixed = fixed;
    nameServer.askAndWait(HOST); // Loads the DNS library while there is no loop to block.
  }

  @Override
  public Server start() {
    return Server.on(loop, () -> Map.of("/resolve", this::resolve));
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(
        Traffic.HEALTH, Traffic.burst(16, "/resolve?host=" + HOST, Duration.ofSeconds(2)));
  }

  private void resolve(Request request) throws IOException {
    String host = request.text("host", HOST);
    Promise<List<InetAddress>> addresses = fixed ? overUdp.resolve(host) : loop.pool().lookup(host);
    request.reply(addresses.then(found -> found.get(0).getHostAddress()));
  }
}
