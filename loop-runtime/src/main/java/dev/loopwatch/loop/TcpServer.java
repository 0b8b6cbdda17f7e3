package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A listening TCP socket.
 *
 * <pre>{@code
 * TcpServer echo = TcpServer.listen(loop, 0, socket -> socket.onData(socket::write));
 * }</pre>
 *
 * <p>Closing it frees the port and leaves its connections open.
 */
public final class TcpServer extends Handle {
  private static final int BACKLOG = 4096;
  private static final int ACCEPTS_PER_POLL = 64;
  private static final Duration RETRY_DELAY = Duration.ofMillis(100);

  private final ServerSocketChannel channel;
  private final InetSocketAddress address;
  private final Consumer<TcpSocket> onConnection;
  private final SelectionKey key;
  private @Nullable Consumer<Throwable> onError;

  /** Does nothing that can fail, as the handle is open from the first line. */
  private TcpServer(
      EventLoop loop,
      ServerSocketChannel channel,
      SelectionKey key,
      Consumer<TcpSocket> onConnection) {
    super(loop);
    this.channel = channel;
    this.key = key;
    this.onConnection = onConnection;
    address = (InetSocketAddress) channel.socket().getLocalSocketAddress();
    Poller.listen(key, operations -> accept());
  }

  /**
   * Listens on the loopback interface. Port 0 picks a free one.
   *
   * @throws UncheckedIOException if the port can't be bound
   */
  public static TcpServer listen(EventLoop loop, int port, Consumer<TcpSocket> onConnection) {
    return listen(
        loop, new InetSocketAddress(InetAddress.getLoopbackAddress(), port), onConnection);
  }

  /**
   * Listens on {@code address}, and gives each new connection to {@code onConnection}.
   *
   * @throws UncheckedIOException if the address can't be bound
   */
  public static TcpServer listen(
      EventLoop loop, InetSocketAddress address, Consumer<TcpSocket> onConnection) {
    return open(loop, address, false, onConnection);
  }

  /**
   * Listens with {@code SO_REUSEPORT}, so that several loops or processes can do so on one port.
   * Linux spreads the connections among them.
   *
   * @throws UncheckedIOException if the address can't be bound
   * @throws UnsupportedOperationException if the system has no such option, as Windows hasn't
   */
  public static TcpServer listenShared(
      EventLoop loop, InetSocketAddress address, Consumer<TcpSocket> onConnection) {
    return open(loop, address, true, onConnection);
  }

  private static TcpServer open(
      EventLoop loop, InetSocketAddress address, boolean shared, Consumer<TcpSocket> onConnection) {
    loop.checked(onConnection);
    requireNonNull(address, "address");
    ServerSocketChannel channel = null;
    try {
      channel = ServerSocketChannel.open();
      if (shared) {
        channel.setOption(StandardSocketOptions.SO_REUSEPORT, true);
      }
      channel.socket().bind(address, BACKLOG);
      return new TcpServer(
          loop, channel, loop.poller.register(channel, SelectionKey.OP_ACCEPT), onConnection);
    } catch (IOException e) {
      Poller.discard(channel);
      throw new UncheckedIOException("Can't listen on " + address + ": " + e.getMessage(), e);
    } catch (RuntimeException e) {
      Poller.discard(channel);
      throw e;
    }
  }

  /** Returns the bound address. Any thread may call this. */
  public InetSocketAddress address() {
    return address;
  }

  /** Returns the bound port. Any thread may call this. */
  public int port() {
    return address.getPort();
  }

  /**
   * Sets what is told when accepting fails, as it does when the process runs out of descriptors.
   * With or without a handler, the server tries again after 100 ms. Returns this server.
   */
  public TcpServer onError(Consumer<Throwable> handler) {
    onError = loop.checked(handler);
    return this;
  }

  private void accept() {
    for (int i = 0; i < ACCEPTS_PER_POLL && isOpen(); i++) {
      try {
        SocketChannel accepted = channel.accept();
        if (accepted == null) {
          return;
        }
        TcpSocket socket = TcpSocket.accepted(loop, accepted);
        loop.callbacks.run(Phase.POLL, onConnection, () -> onConnection.accept(socket));
      } catch (IOException e) {
        backOff(e);
        return;
      }
    }
  }

  /** The connection that could not be accepted is still there, and would wake every poll. */
  private void backOff(IOException error) {
    key.interestOps(0);
    loop.setTimeout(
            RETRY_DELAY,
            () -> {
              if (key.isValid()) {
                key.interestOps(SelectionKey.OP_ACCEPT);
              }
            })
        .unref();
    Consumer<Throwable> handler = onError;
    if (handler != null) {
      loop.phases.pending.add(() -> loop.callbacks.raise(Phase.PENDING, handler, error));
    }
  }

  @Override
  void release() {
    loop.poller.unbind(channel);
  }
}
