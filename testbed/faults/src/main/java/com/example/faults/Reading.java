package com.example.faults;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** Faults that wait for a file, a socket or a name. */
final class Reading {
  private static final String OVER_NIO = "&socketFactory=" + ChannelSockets.class.getName();

  static final List<Fault> FAULTS =
      List.of(
          Fault.of("file-read", "file-io", (millis, loop) -> readFile(Deadline.in(millis))),
          Fault.of("file-sync", "file-io", (millis, loop) -> syncFile(Deadline.in(millis))),
          Fault.of("socket", "socket-io", (millis, loop) -> readSocket(Deadline.in(millis))),
          Fault.of("select", "socket-io", (millis, loop) -> select(Deadline.in(millis))),
          Fault.of("url", "socket-io", (millis, loop) -> openUrl(Deadline.in(millis))),
          Fault.of("http-client", "socket-io", (millis, loop) -> send(Deadline.in(millis))),
          Fault.of(
              "jdbc", "socket-io", (millis, loop) -> Database.connect(Deadline.in(millis), "")),
          Fault.of(
              "jdbc-nio",
              "socket-io",
              (millis, loop) -> Database.connect(Deadline.in(millis), OVER_NIO)),
          Fault.of("dns", "dns", (millis, loop) -> lookUp(Deadline.in(millis))));

  private Reading() {}

  private static void readFile(Deadline end) throws IOException, InterruptedException {
    Path prices = Stubs.file(end, "tea=3");
    try (InputStream in = new FileInputStream(prices.toFile())) { // blame: file-read
      in.transferTo(OutputStream.nullOutputStream());
    }
  }

  private static void syncFile(Deadline end) throws IOException {
    Path journal = Files.createTempFile("faults", ".journal");
    try (FileChannel out =
        FileChannel.open(journal, StandardOpenOption.WRITE, StandardOpenOption.SYNC)) {
      ByteBuffer page = ByteBuffer.allocateDirect(4096);
      while (end.ahead()) {
        out.write(page.clear(), 0); // blame: file-sync
      }
    } finally {
      Files.delete(journal);
    }
  }

  private static int readSocket(Deadline end) throws IOException {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(Stubs.server(end));
      return socket.getInputStream().read(); // blame: socket
    }
  }

  /** A client with a selector of its own, which must not be taken for the loop's poll. */
  private static void select(Deadline end) throws IOException {
    try (SocketChannel channel = SocketChannel.open(Stubs.server(end));
        Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      selector.select(); // blame: select
    }
  }

  private static int openUrl(Deadline end) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) uri(Stubs.server(end)).toURL().openConnection(Proxy.NO_PROXY);
    connection.setReadTimeout(60_000);
    return connection.getResponseCode(); // blame: url
  }

  private static void send(Deadline end) throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(uri(Stubs.server(end))).build();
    Shared.CLIENT.send(request, BodyHandlers.discarding()); // blame: http-client
  }

  private static URI uri(InetSocketAddress server) {
    return URI.create("http://127.0.0.1:" + server.getPort());
  }

  /** For the time of one lookup, the JVM's hosts file is a slow one. No query is sent. */
  private static InetAddress lookUp(Deadline end) throws IOException, InterruptedException {
    String property = System.getProperty("jdk.net.hosts.file");
    if (property == null) {
      throw new IOException("Start the JVM with -Djdk.net.hosts.file=SOME-SCRATCH-FILE");
    }
    Path hosts = Path.of(property);
    String uncachedName = "host-" + Long.toHexString(end.nanoTime()) + ".test";
    Path slowHosts = Stubs.file(end, "127.0.0.1 " + uncachedName + "\n");
    Path aside = Files.move(hosts, Path.of(property + ".aside"));
    try {
      Files.createSymbolicLink(hosts, slowHosts);
      return InetAddress.getAllByName(uncachedName)[0]; // blame: dns
    } finally {
      Files.deleteIfExists(hosts);
      Files.move(aside, hosts);
    }
  }

  /** Apart, so that the rest loads where {@code java.sql} is missing. */
  private static final class Database {
    static boolean connect(Deadline end, String options) throws IOException {
      String url =
          "jdbc:postgresql://127.0.0.1:%d/shop?sslmode=disable&user=shop&password=none%s"
              .formatted(Stubs.server(end).getPort(), options);
      try {
        DriverManager.getConnection(url).close(); // blame: jdbc jdbc-nio
        return true;
      } catch (SQLException theStubIsNoDatabase) {
        return false;
      }
    }
  }

  private static final class Shared {
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
  }
}
