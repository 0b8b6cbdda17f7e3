package dev.loopwatch.loop;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes one outgoing connection: looks the host up, and tries its addresses in turn. */
final class Connector {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

  private final EventLoop loop;
  private final Consumer<SocketChannel> onConnected;
  private final Consumer<Throwable> onFailed;
  private final Queue<InetSocketAddress> untried = new ArrayDeque<>();
  private @Nullable Job<?> lookup;
  private @Nullable SocketChannel attempt;
  private boolean aborted;

  Connector(EventLoop loop, Consumer<SocketChannel> onConnected, Consumer<Throwable> onFailed) {
    this.loop = loop;
    this.onConnected = onConnected;
    this.onFailed = onFailed;
  }

  /** The JDK parses an IPv4 address, or an IPv6 one in brackets, and asks no name server. */
  void start(InetSocketAddress address) {
    String host = address.getHostString();
    if (!address.isUnresolved()) {
      connectTo(address);
    } else if (IPV4.matcher(host).matches() || host.startsWith("[")) {
      connectTo(new InetSocketAddress(host, address.getPort()));
    } else if (host.contains(":")) {
      connectTo(new InetSocketAddress("[" + host + "]", address.getPort()));
    } else {
      lookUp(host, address.getPort());
    }
  }

  private void connectTo(InetSocketAddress address) {
    if (address.isUnresolved()) {
      onFailed.accept(
          new UnknownHostException(address.getHostString() + " is no host name or IP address"));
    } else {
      untried.add(address);
      tryNext();
    }
  }

  private void lookUp(String host, int port) {
    lookup =
        loop.pool()
            .lookup(host)
            .onCompletion(
                (found, error) -> {
                  if (error != null) {
                    onFailed.accept(error);
                  } else if (!aborted) {
                    found.forEach(each -> untried.add(new InetSocketAddress(each, port)));
                    tryNext();
                  }
                });
  }

  private void tryNext() {
    InetSocketAddress address = untried.remove();
    try {
      SocketChannel channel = SocketChannel.open();
      attempt = channel;
      SelectionKey key = loop.poller.register(channel, SelectionKey.OP_CONNECT);
      Poller.listen(key, operations -> finish(channel, address));
      if (channel.connect(address)) {
        key.interestOps(SelectionKey.OP_WRITE); // Connected at once, which poll must still report.
      }
    } catch (IOException | UnsupportedAddressTypeException e) {
      failed(address, e);
    }
  }

  private void finish(SocketChannel channel, InetSocketAddress address) {
    try {
      if (channel.finishConnect()) {
        onConnected.accept(channel);
      }
    } catch (IOException e) {
      failed(address, e);
    }
  }

  private void failed(InetSocketAddress address, Exception cause) {
    Poller.discard(attempt);
    if (untried.isEmpty()) {
      String why = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
      onFailed.accept(
          new ConnectException("Can't connect to " + address + ": " + why).initCause(cause));
    } else {
      tryNext();
    }
  }

  void abort() {
    aborted = true;
    Poller.discard(attempt);
    if (lookup != null) {
      lookup.cancel();
    }
  }
}
