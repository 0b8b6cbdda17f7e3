package dev.loopwatch.loop;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes one outgoing connection: looks the host up, and tries its addresses in turn. */
final class Connector {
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

  void start(InetSocketAddress address) {
    if (!address.isUnresolved()) {
      untried.add(address);
      tryNext();
      return;
    }
    lookup =
        loop.pool()
            .lookup(address.getHostString())
            .onCompletion(
                (found, error) -> {
                  if (error != null) {
                    onFailed.accept(error);
                  } else if (!aborted) {
                    found.forEach(
                        each -> untried.add(new InetSocketAddress(each, address.getPort())));
                    tryNext();
                  }
                });
  }

  private void tryNext() {
    InetSocketAddress address = untried.remove();
    try {
      SocketChannel channel = SocketChannel.open();
      attempt = channel;
      SelectionKey key =
          loop.poller.register(
              channel, SelectionKey.OP_CONNECT, operations -> finish(channel, address));
      if (channel.connect(address)) {
        key.interestOps(
            SelectionKey.OP_WRITE); // Connected at once; hear of it from poll all the same.
      }
    } catch (IOException
        | IllegalArgumentException e) { // The latter: an unsupported address family.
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
