package dev.loopwatch.loop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a loop's sockets share: one buffer for system calls, one limit on unsent data.
 */
final class SocketMemory {
  /** Holds the largest UDP datagram. */
  static final int BUFFER_BYTES = 64 * 1024;

  private final long limit;
  private final Set<WriteBuffer> backlogs = new HashSet<>();
  private long unsent;
  private @Nullable ByteBuffer buffer;

  SocketMemory(long limit) {
    this.limit = limit;
  }

  /** The shared buffer, cleared. Nothing may be left in it across a callback. */
  ByteBuffer buffer() {
    if (buffer == null) {
      buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    }
    return buffer.clear();
  }

  /** Copies out what was just read into the shared buffer. */
  static byte[] received(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.position()];
    buffer.get(0, bytes);
    return bytes;
  }

  /**
   * Makes room for {@code bytes} more in {@code writer} by failing the sockets that hold the most,
   * so that those who read pay nothing for those who don't. Returns false if the writer itself
   * failed.
   */
  boolean reserve(WriteBuffer writer, int bytes) {
    while (unsent + bytes > limit) {
      WriteBuffer largest =
          backlogs.stream().max(Comparator.comparingLong(WriteBuffer::size)).orElse(writer);
      boolean own = largest.size() <= writer.size() + bytes;
      (own ? writer : largest)
          .overflow(
              new IOException(
                  "The peer reads too slowly: the loop's sockets would hold more than "
                      + limit
                      + " unsent bytes. Wait for onDrain when write returns false, or raise maxUnsentBytes."));
      if (own) {
        return false;
      }
    }
    unsent += bytes;
    backlogs.add(writer);
    return true;
  }

  /** Call after the writer's size has gone down by {@code bytes}. */
  void release(WriteBuffer writer, long bytes) {
    unsent -= bytes;
    if (writer.size() == 0) {
      backlogs.remove(writer);
    }
  }
}
