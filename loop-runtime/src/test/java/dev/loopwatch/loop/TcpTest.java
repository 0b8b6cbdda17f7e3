package dev.loopwatch.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class TcpTest {
  /** A server that takes one connection. */
  static TcpServer serveOne(EventLoop loop, Consumer<TcpSocket> handler) {
    AtomicReference<TcpServer> server = new AtomicReference<>();
    server.set(
        TcpServer.listen(
            loop,
            0,
            socket -> {
              server.get().close();
              handler.accept(socket);
            }));
    return server.get();
  }

  private static InetSocketAddress closedPort(EventLoop loop) {
    TcpServer server = TcpServer.listen(loop, 0, socket -> {});
    server.close();
    return server.address();
  }

  @Test
  void echoesAndClosesWhenBothSidesHaveEnded() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              TcpSocket client =
                  TcpSocket.connect(
                          loop, serveOne(loop, socket -> socket.onData(socket::write)).address())
                      .onConnect(() -> log.add("connect"))
                      .onData(data -> log.add(new String(data, UTF_8)))
                      .onEnd(() -> log.add("end"))
                      .onClose(() -> log.add("close"));
              client.write("héllo");
              client.end();
            });

    assertThat(trace).containsExactly("connect", "héllo", "end", "close");
  }

  @Test
  void eachSideKnowsBothAddresses() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              TcpServer server =
                  serveOne(
                      loop,
                      socket -> {
                        log.add(socket.remoteAddress() + " to " + socket.localAddress());
                        socket.close();
                      });
              TcpSocket client = TcpSocket.connect(loop, server.address());
              client.onConnect(
                  () -> {
                    log.add(client.localAddress() + " to " + client.remoteAddress());
                    client.close();
                  });
            });

    assertThat(trace)
        .hasSize(2)
        .containsOnly(trace.get(0))
        .noneMatch(line -> line.contains("null"));
  }

  @Test
  void aHalfOpenSocketAnswersAfterItsPeerHasEnded() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  TcpServer server =
                      serveOne(
                          loop,
                          socket ->
                              socket
                                  .allowHalfOpen()
                                  .onEnd(
                                      () ->
                                          loop.setTimeout(
                                              ofMillis(5),
                                              () -> {
                                                socket.write("late");
                                                socket.end();
                                              })));
                  TcpSocket.connect(loop, server.address())
                      .onData(data -> log.add(new String(data, UTF_8)))
                      .end();
                }))
        .containsExactly("late");
  }

  @Test
  void aRefusedConnectionIsReportedInThePendingPhaseAndThenCloses() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              loop.onIdle(() -> log.add("idle")).unref();
              loop.onPrepare(() -> loop.setImmediate(() -> log.add("check")).unref()).unref();
              InetSocketAddress address = closedPort(loop);
              TcpSocket.connect(loop, address)
                  .onClose(() -> log.add("close"))
                  .onError(
                      error -> {
                        assertThat(error)
                            .isInstanceOf(ConnectException.class)
                            .hasMessageContaining(":" + address.getPort());
                        log.add("error");
                      });
            });

    assertThat(trace).endsWith("error", "idle", "check", "close");
  }

  @Test
  void aClientsErrorWithNoListenerIsUncaught() {
    assertThatThrownBy(() -> Loops.trace((loop, log) -> TcpSocket.connect(loop, closedPort(loop))))
        .hasCauseInstanceOf(ConnectException.class);
  }

  @Test
  void aHostIsLookedUpAndItsAddressesAreTriedInTurn() {
    Resolver resolver =
        host ->
            host.equals("db.test")
                ? List.of(InetAddress.getAllByName("::1")[0], InetAddress.getLoopbackAddress())
                : List.of();
    List<String> trace =
        Loops.trace(
            EventLoop.builder().resolver(resolver),
            (loop, log) -> {
              int port = serveOne(loop, TcpSocket::end).port();
              TcpSocket client = TcpSocket.connect(loop, "db.test", port);
              client.onConnect(() -> log.add(client.remoteAddress().getAddress().getHostAddress()));
              TcpSocket.connect(loop, "missing.test", port)
                  .onError(error -> log.add(error.toString()));
              TcpSocket.connect(loop, "db.test", port).onClose(() -> log.add("given up")).close();
            });

    assertThat(trace)
        .containsExactlyInAnyOrder(
            "127.0.0.1", "java.net.UnknownHostException: missing.test", "given up");
  }

  @Test
  void anIpAddressNeedsNeitherTheResolverNorAFreePoolThread() {
    List<String> trace =
        Loops.trace(
            EventLoop.builder().poolSize(1).resolver(host -> List.of()),
            (loop, log) -> {
              loop.pool().submit(new CompletableFuture<>()::get);
              int port = TcpServer.listen(loop, 0, TcpSocket::end).port();
              for (String host :
                  List.of("127.0.0.1", "::ffff:127.0.0.1", "[::ffff:7f00:1]", "a:1")) {
                TcpSocket.connect(loop, host, port)
                    .onConnect(() -> log.add("connected"))
                    .onError(error -> log.add(error.getMessage()));
              }
              Loops.when(loop, () -> log.size() == 4, loop::stop);
            });

    assertThat(trace)
        .containsExactly(
            "[a:1] is no host name or IP address", "connected", "connected", "connected");
  }

  @Test
  void dataThatArrivesBeforeItsListenerIsKept() {
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    String sent = "0123456789".repeat(500);
    Loops.trace(
        (loop, log) -> {
          TcpServer server =
              serveOne(
                  loop,
                  socket ->
                      loop.setTimeout(ofMillis(20), () -> socket.onData(received::writeBytes)));
          TcpSocket client = TcpSocket.connect(loop, server.address());
          client.write(sent);
          client.end();
        });

    assertThat(received.toString(UTF_8)).isEqualTo(sent);
  }

  @Test
  void aSocketThatEndsWithoutEverListeningStillCloses() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  TcpServer server =
                      serveOne(loop, socket -> socket.onClose(() -> log.add("close")).end());
                  TcpSocket.connect(loop, server.address()).write(new byte[200_000]);
                }))
        .containsExactly("close");
  }

  @Test
  void aWriteAfterEndIsAnErrorOfTheSocketAndOneAfterCloseIsDropped() {
    List<String> trace =
        Loops.trace(
            (loop, log) ->
                TcpSocket.connect(
                    loop,
                    serveOne(
                            loop,
                            socket -> {
                              socket
                                  .onError(error -> log.add(error.getMessage()))
                                  .onClose(() -> log.add("closed " + socket.write("x")));
                              socket.end();
                              log.add("ended " + socket.write("x"));
                            })
                        .address()));

    assertThat(trace)
        .containsExactly("ended false", "Can't write to a socket after end()", "closed false");
  }

  @Test
  void aPortInUseIsNamedAndAClosedOneIsFreeAtOnce() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  TcpServer server = TcpServer.listen(loop, 0, socket -> {});
                  assertThatThrownBy(() -> TcpServer.listen(loop, server.port(), socket -> {}))
                      .hasMessageContaining(":" + server.port())
                      .hasCauseInstanceOf(BindException.class);
                  loop.setImmediate(
                      () -> {
                        server.close();
                        TcpServer.listen(loop, server.port(), socket -> {})
                            .close(() -> log.add("bound again"));
                      });
                }))
        .containsExactly("bound again");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void twoLoopsShareOnePort() {
    int connections = 64;
    List<String> takers =
        Loops.trace(
            (loop, log) -> {
              InetSocketAddress free = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
              Function<String, Consumer<TcpSocket>> taker =
                  name ->
                      socket -> {
                        log.add(name);
                        socket.end();
                      };
              TcpServer first = TcpServer.listenShared(loop, free, taker.apply("first"));
              Worker<String, String> second =
                  Worker.start(
                      loop,
                      "second",
                      (child, port) -> {
                        TcpServer.listenShared(child, first.address(), taker.apply("second"));
                        port.post("listening");
                      });
              second.onMessage(
                  listening ->
                      IntStream.range(0, connections)
                          .forEach(i -> TcpSocket.connect(loop, first.address())));
              Loops.when(loop, () -> log.size() == connections, loop::stop);
            });

    assertThat(takers).containsOnly("first", "second");
  }
}
