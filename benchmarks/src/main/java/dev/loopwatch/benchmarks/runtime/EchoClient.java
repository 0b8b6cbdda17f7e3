package dev.loopwatch.benchmarks.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Keeps one message in flight on each of its connections, and counts the echoes. */
final class EchoClient implements Closeable {
  private final List<SocketChannel> channels = new ArrayList<>();
  private final Selector selector = Selector.open();
  private final ByteBuffer message;

  EchoClient(InetSocketAddress server, int connections, int bytes) throws IOException {
    message = ByteBuffer.allocateDirect(bytes);
    for (int i = 0; i < connections; i++) {
      SocketChannel channel = SocketChannel.open(server);
      channels.add(channel);
      channel
          .setOption(StandardSocketOptions.TCP_NODELAY, true)
          .configureBlocking(false)
          .register(selector, SelectionKey.OP_READ, ByteBuffer.allocateDirect(bytes));
    }
  }

  /** Sends for the given time, waits for the last echoes, and returns round trips a second. */
  double run(Duration time) throws IOException {
    long start = System.nanoTime();
    long echoes = 0;
    for (SocketChannel channel : channels) {
      send(channel);
    }
    for (int inFlight = channels.size(); inFlight > 0; ) {
      if (selector.select(10_000) == 0) {
        throw new IOException("No echo for 10 s");
      }
      boolean goOn = System.nanoTime() - start < time.toNanos();
      for (SelectionKey key : selector.selectedKeys()) {
        if (receive(key)) {
          echoes++;
          if (goOn) {
            send((SocketChannel) key.channel());
          } else {
            inFlight--;
          }
        }
      }
      selector.selectedKeys().clear();
    }
    return echoes * 1e9 / (System.nanoTime() - start);
  }

  private void send(SocketChannel channel) throws IOException {
    message.clear();
    while (message.hasRemaining()) {
      channel.write(message);
    }
  }

  /** Returns whether the echo is complete. */
  private static boolean receive(SelectionKey key) throws IOException {
    ByteBuffer echo = (ByteBuffer) key.attachment();
    if (((SocketChannel) key.channel()).read(echo) < 0) {
      throw new IOException("The server closed the connection");
    }
    if (echo.hasRemaining()) {
      return false;
    }
    echo.clear();
    return true;
  }

  @Override
  public void close() throws IOException {
    selector.close();
    for (SocketChannel channel : channels) {
      channel.close();
    }
  }
}
