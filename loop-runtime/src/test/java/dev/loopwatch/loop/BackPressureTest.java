package dev.loopwatch.loop;

import static dev.loopwatch.loop.TcpTest.serveOne;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class BackPressureTest {
  private static final int CHUNK = 64 * 1024;

  @Test
  void writeReportsAFullBufferAndDrainFollowsOnceThePeerResumes() {
    AtomicLong sent = new AtomicLong();
    AtomicLong received = new AtomicLong();
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              TcpServer server =
                  serveOne(
                      loop,
                      socket -> {
                        socket.onData(data -> received.addAndGet(data.length)).pause();
                        Loops.when(
                            loop,
                            () -> log.contains("full"),
                            () -> {
                              log.add("received " + received);
                              socket.resume();
                            });
                      });
              TcpSocket client = TcpSocket.connect(loop, server.address());
              client.onConnect(
                  () -> {
                    do {
                      sent.addAndGet(CHUNK);
                    } while (client.write(new byte[CHUNK]));
                    log.add("full");
                  });
              client.onDrain(client::end).onEnd(() -> log.add("unsent " + client.unsentBytes()));
            });

    assertThat(trace).containsExactly("full", "received 0", "unsent 0");
    assertThat(received).hasValue(sent.get());
  }

  @Test
  void writesOfEverySizeArriveIntactThoughTheirArraysAreReused() {
    Random random = new Random(1);
    byte[] sent = new byte[12 << 20];
    random.nextBytes(sent);
    ByteArrayOutputStream echoed = new ByteArrayOutputStream();
    Loops.trace(
        (loop, log) -> {
          TcpSocket client =
              TcpSocket.connect(
                  loop, serveOne(loop, socket -> socket.onData(socket::write)).address());
          client
              .onData(echoed::writeBytes)
              .onConnect(
                  () -> {
                    for (int at = 0; at < sent.length; ) {
                      int length =
                          Math.min(sent.length - at, random.nextInt(1 << random.nextInt(22)));
                      byte[] piece = Arrays.copyOfRange(sent, at, at + length);
                      client.write(piece);
                      Arrays.fill(piece, (byte) 0);
                      at += length;
                    }
                    client.end();
                  });
        });

    assertThat(Arrays.mismatch(echoed.toByteArray(), sent)).isEqualTo(-1);
  }

  @Test
  void aClientThatFloodsAndNeverReadsIsSlowedDownWhileTimersRun() {
    AtomicLong mostUnsent = new AtomicLong();
    Loops.trace(
        (loop, log) -> {
          TcpServer server =
              serveOne(
                  loop,
                  socket ->
                      socket.onData(
                          data -> {
                            socket.write(data);
                            mostUnsent.accumulateAndGet(socket.unsentBytes(), Math::max);
                          }));
          TcpSocket client = TcpSocket.connect(loop, server.address());
          client.pause();
          Runnable flood =
              () -> {
                while (client.write(new byte[CHUNK])) {
                  // Until the buffer is full.
                }
              };
          client.onConnect(flood).onDrain(flood);
          Loops.when(
              loop,
              () -> mostUnsent.get() >= CHUNK,
              () -> loop.setTimeout(ofMillis(100), client::close));
        });

    assertThat(mostUnsent.get()).isBetween((long) CHUNK, 2L * CHUNK);
  }

  @Test
  void pastTheLimitTheSocketThatHoldsMostFailsAndTheOneThatNeedsRoomDoesNot() {
    List<String> trace =
        Loops.trace(
            EventLoop.builder().maxUnsentBytes(1_000_000),
            (loop, log) -> {
              TcpServer server = TcpServer.listen(loop, 0, socket -> socket.onData(data -> {}));
              server.unref();
              Function<String, TcpSocket> client =
                  name ->
                      TcpSocket.connect(loop, server.address())
                          .onEnd(() -> log.add(name + " done"))
                          .onError(
                              error -> {
                                assertThat(error)
                                    .hasMessageContainingAll("1000000", "maxUnsentBytes");
                                log.add(name + " failed");
                              });
              client.apply("hog").write(new byte[900_000]);
              TcpSocket modest = client.apply("modest");
              modest.write(new byte[200_000]);
              modest.end();
              client.apply("huge").write(new byte[1_000_001]);
            });

    assertThat(trace).containsExactly("hog failed", "huge failed", "modest done");
  }

  @Test
  void aServerThatIgnoresBackPressureDropsThePeersThatNeverRead() {
    AtomicLong mostHeld = new AtomicLong();
    List<String> trace =
        Loops.trace(
            EventLoop.builder().maxUnsentBytes(1_000_000),
            (loop, log) -> {
              List<TcpSocket> subscribers = new ArrayList<>();
              TcpServer server =
                  TcpServer.listen(
                      loop,
                      0,
                      socket ->
                          subscribers.add(socket.onError(error -> log.add(error.getMessage()))));
              for (int i = 0; i < 3; i++) {
                TcpSocket.connect(loop, server.address()).pause();
              }
              loop.onIdle(
                  () -> {
                    subscribers.forEach(socket -> socket.write(new byte[CHUNK]));
                    long held = subscribers.stream().mapToLong(TcpSocket::unsentBytes).sum();
                    mostHeld.accumulateAndGet(held, Math::max);
                  });
              Loops.when(loop, () -> log.size() == 3, loop::stop);
            });

    assertThat(trace).allMatch(message -> message.startsWith("The peer reads too slowly"));
    assertThat(mostHeld.get()).isBetween(1_000_000L - CHUNK, 1_000_000L);
  }

  @Test
  void aResetClosesAnAcceptedSocketAndNotTheLoop() {
    for (boolean listening : List.of(true, false)) {
      List<String> trace =
          Loops.trace(
              (loop, log) -> {
                TcpServer server =
                    serveOne(
                        loop,
                        socket -> {
                          socket.onClose(() -> log.add("close")).write("hello");
                          if (listening) {
                            socket.onError(error -> log.add("error"));
                          }
                        });
                loop.pool()
                    .submit(
                        () -> {
                          try (Socket peer =
                              new Socket(server.address().getAddress(), server.port())) {
                            peer.setSoLinger(true, 0);
                            return peer.getInputStream().read();
                          }
                        });
              });

      assertThat(trace).isEqualTo(listening ? List.of("error", "close") : List.of("close"));
    }
  }
}
