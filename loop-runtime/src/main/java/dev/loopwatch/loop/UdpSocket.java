package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket. Nothing is buffered in the process: the kernel drops what the loop is too slow to
 * take, and {@link #send} says when the kernel had no room.
 */
public final class UdpSocket extends Handle {
  private static final int DATAGRAMS_PER_POLL = 32;

  private final DatagramChannel channel;
  private final InetSocketAddress address;
  private final SelectionKey key;
  private @Nullable BiConsumer<byte[], InetSocketAddress> onMessage;
  private @Nullable Consumer<Throwable> onError;

  /** Does nothing that can fail, as the handle is open from the first line. */
  private UdpSocket(
      EventLoop loop, DatagramChannel channel, InetSocketAddress address, SelectionKey key) {
    super(loop);
    this.channel = channel;
    this.address = address;
    this.key = key;
    Poller.listen(key, operations -> receive());
  }

  /**
   * Binds on the loopback interface. Port 0 picks a free one.
   *
   * @throws UncheckedIOException if the port can't be bound
   */
  public static UdpSocket bind(EventLoop loop, int port) {
    return bind(loop, new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }

  /**
   * Binds to {@code address}.
   *
   * @throws UncheckedIOException if it can't be bound
   */
  public static UdpSocket bind(EventLoop loop, InetSocketAddress address) {
    loop.checkThread();
    checkResolved(address);
    DatagramChannel channel = null;
    try {
      channel = DatagramChannel.open();
      InetSocketAddress bound = (InetSocketAddress) channel.bind(address).getLocalAddress();
      return new UdpSocket(loop, channel, bound, loop.poller.register(channel, 0));
    } catch (IOException e) {
      Poller.discard(channel);
      throw new UncheckedIOException("Can't bind to " + address + ": " + e.getMessage(), e);
    } catch (RuntimeException e) {
      Poller.discard(channel);
      throw e;
    }
  }

  /** Sets what takes each datagram and its sender's address. Returns this socket. */
  public UdpSocket onMessage(BiConsumer<byte[], InetSocketAddress> listener) {
    onMessage = loop.checked(listener);
    if (isOpen()) {
      key.interestOps(SelectionKey.OP_READ);
    }
    return this;
  }

  /**
   * Sets what takes errors, in the pending phase; without it they are uncaught exceptions. The
   * socket stays open. Returns this socket.
   */
  public UdpSocket onError(Consumer<Throwable> listener) {
    onError = loop.checked(listener);
    return this;
  }

  /**
   * Sends one datagram.
   *
   * @return false if it was not sent: the kernel had no room, the socket is closed, or there was an
   *     error, which goes to {@link #onError}
   * @throws IllegalArgumentException if {@code to} is unresolved
   */
  public boolean send(byte[] datagram, InetSocketAddress to) {
    checkResolved(to);
    if (!isOpen()) {
      return false;
    }
    try {
      if (datagram.length > SocketMemory.BUFFER_BYTES) {
        throw new IOException("Message too long");
      }
      return channel.send(loop.socketMemory.buffer().put(datagram).flip(), to) == datagram.length;
    } catch (IOException e) {
      report(
          new IOException(
              "Can't send " + datagram.length + " bytes to " + to + ": " + e.getMessage(), e));
      return false;
    }
  }

  /** Returns the bound address. Any thread may call this. */
  public InetSocketAddress address() {
    return address;
  }

  private void receive() {
    try {
      for (int i = 0; i < DATAGRAMS_PER_POLL && isOpen(); i++) {
        ByteBuffer buffer = loop.socketMemory.buffer();
        if (!(channel.receive(buffer) instanceof InetSocketAddress sender)) {
          return;
        }
        byte[] datagram = SocketMemory.received(buffer);
        BiConsumer<byte[], InetSocketAddress> listener = requireNonNull(onMessage);
        loop.callbacks.run(Phase.POLL, listener, () -> listener.accept(datagram, sender));
      }
    } catch (IOException e) {
      report(e);
    }
  }

  private void report(IOException error) {
    loop.phases.pending.add(() -> loop.callbacks.raise(Phase.PENDING, onError, error));
  }

  private static void checkResolved(InetSocketAddress address) {
    if (address.isUnresolved()) {
      throw new IllegalArgumentException(address + " is unresolved. Use loop.pool().lookup first.");
    }
  }

  @Override
  void release() {
    loop.poller.unbind(channel);
  }
}
