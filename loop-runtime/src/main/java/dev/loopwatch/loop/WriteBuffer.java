package dev.loopwatch.loop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a TCP socket has accepted and the kernel has not. */
final class WriteBuffer {
  /** Small writes share a chunk, so that they cost no more memory than is counted. */
  private static final int MIN_CHUNK_BYTES = 2048;

  /** What one socket may send in one go, so that a fast reader can't hold the loop. */
  private static final int MAX_BURST_BYTES = 1 << 20;

  private final Deque<ByteBuffer> chunks = new ArrayDeque<>(1);
  private final SocketMemory memory;
  private final Consumer<IOException> onOverflow;
  private long size;

  WriteBuffer(SocketMemory memory, Consumer<IOException> onOverflow) {
    this.memory = memory;
    this.onOverflow = onOverflow;
  }

  long size() {
    return size;
  }

  /**
   * Sends what the kernel takes, unless older data waits or there is no channel, and keeps the
   * rest.
   */
  void write(@Nullable SocketChannel channel, ByteBuffer data) throws IOException {
    if (channel != null && size == 0) {
      send(channel, data);
    }
    if (data.hasRemaining() && memory.reserve(this, data.remaining())) {
      size += data.remaining();
      while (data.hasRemaining()) {
        append(data);
      }
    }
  }

  private void append(ByteBuffer data) {
    ByteBuffer last = chunks.peekLast();
    if (last == null || last.limit() == last.capacity()) {
      int capacity =
          Math.max(MIN_CHUNK_BYTES, Math.min(data.remaining(), SocketMemory.BUFFER_BYTES));
      last = ByteBuffer.allocate(capacity).limit(0);
      chunks.add(last);
    }
    int end = last.limit();
    int count = Math.min(data.remaining(), last.capacity() - end);
    data.get(last.array(), end, count);
    last.limit(end + count);
  }

  /** Sends as much of the backlog as the kernel takes. */
  void flush(SocketChannel channel) throws IOException {
    int burst = 0;
    while (!chunks.isEmpty() && burst < MAX_BURST_BYTES) {
      ByteBuffer chunk = chunks.getFirst();
      int sent = send(channel, chunk);
      burst += sent;
      size -= sent;
      memory.release(this, sent);
      if (chunk.hasRemaining()) {
        return;
      }
      chunks.removeFirst();
    }
  }

  /** Goes through the shared buffer, as the JDK would keep a direct copy of any size for good. */
  private int send(SocketChannel channel, ByteBuffer data) throws IOException {
    int total = 0;
    while (data.hasRemaining() && total < MAX_BURST_BYTES) {
      int count = Math.min(data.remaining(), SocketMemory.BUFFER_BYTES);
      int sent = channel.write(memory.buffer().put(0, data, data.position(), count).limit(count));
      data.position(data.position() + sent);
      total += sent;
      if (sent < count) {
        break;
      }
    }
    return total;
  }

  void overflow(IOException error) {
    clear();
    onOverflow.accept(error);
  }

  void clear() {
    long dropped = size;
    size = 0;
    chunks.clear();
    memory.release(this, dropped);
  }
}
