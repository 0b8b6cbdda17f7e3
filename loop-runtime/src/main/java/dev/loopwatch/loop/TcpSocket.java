package dev.loopwatch.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A TCP connection, with Nagle's algorithm off. The setters of listeners return the socket, and
 * each replaces the listener before it.
 *
 * <p><b>Back-pressure.</b> {@link #write} returns false once 64 KiB wait to be sent; go on in
 * {@link #onDrain}. A socket that a server accepted also stops reading for that time, so a client
 * that sends requests and reads no answers is slowed down. {@link LoopBuilder#maxUnsentBytes} is
 * the hard limit.
 *
 * <p><b>Ending.</b> {@link #end()} sends what is left and then closes the sending half. When the
 * peer does that, {@link #onEnd} runs and this side ends too, unless {@link #allowHalfOpen} was
 * called. The socket closes when both have ended. {@link #close()} drops whatever is unsent.
 *
 * <p><b>Errors</b> close the socket. They reach {@link #onError} in the pending phase, and {@link
 * #onClose} follows.
 */
public final class TcpSocket extends Handle {
  private static final int FULL_BYTES = 64 * 1024;

  private final boolean accepted;
  private final SocketReader reader;
  private final WriteBuffer unsent;
  private @Nullable SocketChannel channel;

  /** Set once connected. */
  private @Nullable SelectionKey key;

  private @Nullable Connector connector;
  private @Nullable InetSocketAddress remoteAddress;
  private @Nullable InetSocketAddress localAddress;

  private @Nullable Runnable onConnect;
  private @Nullable Runnable onDrain;
  private @Nullable Runnable onEnd;
  private @Nullable Consumer<Throwable> onError;
  private @Nullable Runnable onClose;

  private boolean halfOpen;
  private boolean full;
  private boolean ending;
  private boolean outputEnded;
  private boolean failed;

  private TcpSocket(EventLoop loop, boolean accepted) {
    super(loop);
    this.accepted = accepted;
    reader = new SocketReader(loop);
    unsent = new WriteBuffer(loop.socketMemory, this::fail);
  }

  /** Starts to connect, after a {@link WorkerPool#lookup} unless {@code host} is an IP address. */
  public static TcpSocket connect(EventLoop loop, String host, int port) {
    return connect(loop, InetSocketAddress.createUnresolved(host, port));
  }

  /**
   * Starts to connect. What is written meanwhile is sent once connected. An unresolved address is
   * looked up on the pool, and its addresses are tried in turn.
   */
  public static TcpSocket connect(EventLoop loop, InetSocketAddress address) {
    loop.checkThread();
    requireNonNull(address, "address");
    TcpSocket socket = new TcpSocket(loop, false);
    socket.connector = new Connector(loop, socket::connected, socket::fail);
    socket.connector.start(address);
    return socket;
  }

  static TcpSocket accepted(EventLoop loop, SocketChannel channel) {
    TcpSocket socket = new TcpSocket(loop, true);
    socket.attach(channel);
    return socket;
  }

  /** Sets what runs when a connection made by {@code connect} is established. */
  public TcpSocket onConnect(Runnable listener) {
    onConnect = loop.checked(listener);
    return this;
  }

  /**
   * Sets what takes the incoming bytes, up to 64 KiB at a time. Each array is the listener's own.
   * Until there is a listener they are kept, and hold back {@link #onEnd}; after {@link #end()}
   * they are dropped.
   */
  public TcpSocket onData(Consumer<byte[]> listener) {
    reader.listener = loop.checked(listener);
    update();
    return this;
  }

  /** Sets what runs when everything has been sent after {@link #write} returned false. */
  public TcpSocket onDrain(Runnable listener) {
    onDrain = loop.checked(listener);
    return this;
  }

  /** Sets what runs when the peer has sent all that it will. */
  public TcpSocket onEnd(Runnable listener) {
    onEnd = loop.checked(listener);
    return this;
  }

  /**
   * Sets what takes an error. Without it, the error of a socket from {@code connect} is an uncaught
   * exception, while an accepted socket just closes, so that no client can end a server's loop.
   */
  public TcpSocket onError(Consumer<Throwable> listener) {
    onError = loop.checked(listener);
    return this;
  }

  /** Sets what runs in the close phase once the socket has closed, for whatever reason. */
  public TcpSocket onClose(Runnable listener) {
    onClose = loop.checked(listener);
    return this;
  }

  /** Keeps the sending half open after the peer has ended, until {@link #end()}. */
  public TcpSocket allowHalfOpen() {
    loop.checkThread();
    halfOpen = true;
    return this;
  }

  /** Writes text in UTF-8, like {@link #write(ByteBuffer)}. */
  public boolean write(String text) {
    return write(text.getBytes(UTF_8));
  }

  /** Writes an array, like {@link #write(ByteBuffer)}. */
  public boolean write(byte[] data) {
    return write(ByteBuffer.wrap(data));
  }

  /**
   * Sends the remaining bytes, or keeps a copy until they can be sent. They are dropped if the
   * socket has closed, or has ended because the peer did, since a peer can cause that at any time.
   * Otherwise a write after {@link #end()} is an error of the socket.
   *
   * @return false if the caller should stop: the buffer is full, or the bytes were dropped
   */
  public boolean write(ByteBuffer data) {
    if (!isOpen() || (ending && reader.hasEnded())) {
      return false;
    }
    if (ending) {
      // Not thrown: a peer could end the loop by sending more to a listener that answers and ends.
      fail(new IllegalStateException("Can't write to a socket after end()"));
      return false;
    }
    try {
      unsent.write(key == null ? null : channel, data);
    } catch (IOException e) {
      fail(e);
    }
    if (unsent.size() > 0) {
      full |= unsent.size() >= FULL_BYTES;
      update();
    }
    return !full && !failed;
  }

  /** Closes the sending half once everything written has been sent. */
  public void end() {
    loop.checkThread();
    ending = true;
    update();
  }

  /** Stops reading, which in time stops the peer from sending. */
  public void pause() {
    loop.checkThread();
    reader.paused = true;
    update();
  }

  /** Reads again after {@link #pause}. */
  public void resume() {
    loop.checkThread();
    reader.paused = false;
    update();
  }

  /** Returns the number of bytes that were written and not yet sent. */
  public long unsentBytes() {
    loop.checkThread();
    return unsent.size();
  }

  /** Returns the peer's address, or null until connected. */
  public @Nullable InetSocketAddress remoteAddress() {
    loop.checkThread();
    return remoteAddress;
  }

  /** Returns this side's address, or null until connected. */
  public @Nullable InetSocketAddress localAddress() {
    loop.checkThread();
    return localAddress;
  }

  private void connected(SocketChannel connected) {
    connector = null;
    attach(connected);
    if (!failed) {
      emit(onConnect);
    }
  }

  private void attach(SocketChannel connected) {
    channel = connected;
    try {
      connected.setOption(StandardSocketOptions.TCP_NODELAY, true);
      remoteAddress = (InetSocketAddress) connected.getRemoteAddress();
      localAddress = (InetSocketAddress) connected.getLocalAddress();
      key = loop.poller.register(connected, 0);
      Poller.listen(key, operations -> ready(connected, operations));
      update();
    } catch (IOException e) {
      fail(e);
    }
  }

  private void ready(SocketChannel connected, int operations) {
    try {
      if ((operations & SelectionKey.OP_WRITE) != 0) {
        flush(connected);
      }
      if ((operations & SelectionKey.OP_READ) != 0 && wantsInput()) {
        read(connected);
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  private void flush(SocketChannel connected) throws IOException {
    unsent.flush(connected);
    if (full && unsent.size() == 0) {
      full = false;
      if (!ending) {
        emit(onDrain);
      }
    }
    update();
  }

  private void read(SocketChannel connected) throws IOException {
    reader.read(connected, ending);
    if (reader.hasEnded()) {
      emit(onEnd);
      ending |= !halfOpen;
    }
    if (!reader.wantsMore()) {
      update();
    }
  }

  private boolean wantsInput() {
    return isOpen() && reader.wantsMore() && !(accepted && full);
  }

  /** Brings the channel in line with the state: what to wait for, and which halves to close. */
  private void update() {
    if (key == null || channel == null || !isOpen()) {
      return;
    }
    if (ending && !outputEnded && unsent.size() == 0) {
      try {
        outputEnded = true;
        channel.shutdownOutput();
      } catch (IOException e) {
        fail(e);
        return;
      }
    }
    if (reader.hasEnded() && outputEnded) {
      close();
      return;
    }
    if (reader.canDeliverUnread()) {
      loop.post(
          () -> {
            reader.deliverUnread();
            update();
          });
    } else if (ending && reader.listener == null && !reader.paused) {
      reader.dropUnread(); // The peer's end lies behind it.
    }
    key.interestOps(
        (wantsInput() ? SelectionKey.OP_READ : 0)
            | (unsent.size() > 0 ? SelectionKey.OP_WRITE : 0));
  }

  private void emit(@Nullable Runnable listener) {
    if (listener != null) {
      loop.callbacks.run(Phase.POLL, listener);
    }
  }

  private void fail(Throwable error) {
    if (!isOpen()) {
      return;
    }
    failed = true;
    close();
    loop.phases.pending.add(
        () -> {
          if (onError != null || !accepted) {
            loop.callbacks.raise(Phase.PENDING, onError, error);
          }
          queueOnClose();
        });
  }

  @Override
  void release() {
    if (connector != null) {
      connector.abort();
    }
    Poller.discard(channel);
    unsent.clear();
    reader.dropUnread();
    if (!failed) {
      queueOnClose();
    }
  }

  private void queueOnClose() {
    // The listener is read late, since the callback that closed the socket may still set one.
    loop.phases.closing.add(
        () -> {
          if (onClose != null) {
            loop.callbacks.run(Phase.CLOSE, onClose);
          }
        });
  }
}
