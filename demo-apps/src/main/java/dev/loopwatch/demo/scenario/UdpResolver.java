package dev.loopwatch.demo.scenario;

import dev.loopwatch.loop.Deferred;
import dev.loopwatch.loop.EventLoop;
import dev.loopwatch.loop.Promise;
import dev.loopwatch.loop.Timer;
import dev.loopwatch.loop.UdpSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.xbill.DNS.Message;

/** Resolves names from the loop itself. A lookup that waits holds a socket, and no thread. */
final class UdpResolver {
  private final EventLoop loop;
  private final InetSocketAddress server;

  UdpResolver(EventLoop loop, InetSocketAddress server) {
    this.loop = loop;
    this.server = server;
  }

  Promise<List<InetAddress>> resolve(String host) throws IOException {
    Message query = NameServer.query(host);
    Deferred<List<InetAddress>> addresses = Promise.deferred(loop);
    Timer timeout =
        loop.setTimeout(NameServer.TIMEOUT, () -> addresses.reject(new UnknownHostException(host)));
    UdpSocket socket = UdpSocket.bind(loop, 0).onError(addresses::reject);
    socket.onMessage(
        (datagram, sender) -> {
          if (sender.equals(server)) {
            settle(addresses, datagram);
          }
        });
    socket.send(query.toWire(), server);
    return addresses.promise().always(timeout::cancel).always(socket::close);
  }

  private static void settle(Deferred<List<InetAddress>> addresses, byte[] answer) {
    try {
      addresses.resolve(NameServer.addresses(new Message(answer)));
    } catch (IOException malformed) {
      addresses.reject(malformed);
    }
  }
}
