package com.example.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Slow counterparts for the faults that read. */
final class Stubs {
  private static final String ANSWER =
      "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

  private Stubs() {}

  /** Returns a server on loopback that answers one connection, when the time is up. */
  static InetSocketAddress server(Deadline end) throws IOException {
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Deadline.onHelper(
        () -> {
          try (server;
              Socket client = server.accept()) {
            end.sleepUntil();
            client.getOutputStream().write(ANSWER.getBytes(US_ASCII));
            client.shutdownOutput();
            client.getInputStream().transferTo(OutputStream.nullOutputStream());
          } catch (IOException hungUp) {
            // A client that expected another protocol may leave at the first byte.
          }
        });
    return new InetSocketAddress(server.getInetAddress(), server.getLocalPort());
  }

  /** Returns a named pipe that gives {@code content} when the time is up, like a slow disk. */
  static Path file(Deadline end, String content) throws IOException, InterruptedException {
    Path pipe = Files.createTempDirectory("faults").resolve("pipe");
    if (new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor() != 0) {
      throw new IOException("mkfifo could not make " + pipe);
    }
    end.then(
        () -> {
          Files.writeString(pipe, content);
          Files.delete(pipe);
          Files.delete(pipe.getParent());
        });
    return pipe;
  }
}
