package dev.loopwatch.loop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The receiving half of a TCP socket. The socket decides when to read, and what an end means. */
final class SocketReader {
  /** With no listener, reading goes only this far: enough to notice the peer's end. */
  private static final int UNREAD_BYTES = 1024;

  @Nullable Consumer<byte[]> listener;
  boolean paused;

  private final EventLoop loop;
  private byte @Nullable [] unread;
  private boolean ended;

  SocketReader(EventLoop loop) {
    this.loop = loop;
  }

  boolean wantsMore() {
    return !ended && !paused && unread == null;
  }

  boolean hasEnded() {
    return ended;
  }

  /**
   * Reads once, so that a flood on one socket can't starve the rest of the loop. What has no
   * listener is kept for one, unless it is {@code unwanted}.
   */
  void read(SocketChannel channel, boolean unwanted) throws IOException {
    ByteBuffer buffer = loop.socketMemory.buffer();
    if (listener == null && !unwanted) {
      buffer.limit(UNREAD_BYTES);
    }
    int count = channel.read(buffer);
    if (count > 0) {
      deliver(SocketMemory.received(buffer));
    } else if (count < 0) {
      ended = true;
    }
  }

  /** Returns whether data that was kept can now go to a listener. */
  boolean canDeliverUnread() {
    return unread != null && listener != null && !paused;
  }

  void deliverUnread() {
    byte[] data = unread;
    if (data != null && !paused) {
      unread = null;
      deliver(data);
    }
  }

  void dropUnread() {
    unread = null;
  }

  private void deliver(byte[] data) {
    Consumer<byte[]> current = listener;
    if (current == null) {
      unread = data;
    } else {
      loop.callbacks.run(Phase.POLL, current, () -> current.accept(data));
    }
  }
}
