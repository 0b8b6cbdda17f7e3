package dev.loopwatch.benchmarks.cost;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** An HTTP client for the hello servers that costs less than they do, so that it can fill them. */
final class Client implements Closeable {
  private static final byte LAST_BYTE = (byte) NettyHello.BODY.charAt(NettyHello.BODY.length() - 1);

  private final List<SocketChannel> connections = new ArrayList<>();
  private final ByteBuffer hello = request("/");
  private final ByteBuffer input = ByteBuffer.allocateDirect(4096);

  Client(URI server, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      SocketChannel connection =
          SocketChannel.open(new InetSocketAddress(server.getHost(), server.getPort()));
      connections.add(connection.setOption(StandardSocketOptions.TCP_NODELAY, true));
    }
  }

  static ByteBuffer request(String path) {
    return StandardCharsets.US_ASCII.encode("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
  }

  /** Keeps one request in flight on each connection for a time, and returns how many it sent. */
  long load(long millis) throws IOException {
    long end = System.nanoTime() + millis * 1_000_000;
    long sent = 0;
    for (SocketChannel connection : connections) {
      connection.write(hello.rewind());
    }
    boolean more;
    do {
      more = System.nanoTime() < end;
      for (SocketChannel connection : connections) {
        for (int answers = 0; answers == 0; ) {
          answers = receive(connection);
        }
        sent++;
        if (more) {
          connection.write(hello.rewind());
        }
      }
    } while (more);
    return sent;
  }

  /** Sends on the first connection, without waiting for the answer. */
  void send(ByteBuffer request) throws IOException {
    connections.get(0).write(request);
  }

  /** Waits for bytes on the first connection, and returns how many answers they completed. */
  int receive() throws IOException {
    return receive(connections.get(0));
  }

  @Override
  public void close() throws IOException {
    for (SocketChannel connection : connections) {
      connection.close();
    }
  }

  private int receive(SocketChannel connection) throws IOException {
    if (connection.read(input.clear()) < 0) {
      throw new EOFException("the server hung up");
    }
    int answers = 0;
    for (int i = 0; i < input.position(); i++) {
      answers += input.get(i) == LAST_BYTE ? 1 : 0;
    }
    return answers;
  }
}
