package dev.loopwatch.loop;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UdpTest {
  @Test
  void datagramsKeepTheirBoundsAndNameTheirSender() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              UdpSocket echo = UdpSocket.bind(loop, 0);
              echo.onMessage(echo::send).unref();
              UdpSocket client = UdpSocket.bind(loop, 0);
              client.onMessage(
                  (data, sender) -> {
                    log.add(data.length + " " + sender.equals(echo.address()));
                    if (log.size() == 3) {
                      client.close();
                    }
                  });
              IntStream.of(1, 0, 8000)
                  .forEach(length -> client.send(new byte[length], echo.address()));
            });

    assertThat(trace).containsExactly("1 true", "0 true", "8000 true");
  }

  @Test
  void aDatagramThatIsTooLongIsAnErrorThatLeavesTheSocketOpen() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              UdpSocket socket = UdpSocket.bind(loop, 0);
              socket.onError(error -> log.add("error, open " + socket.isOpen())).unref();
              log.add("sent " + socket.send(new byte[65_536], socket.address()));
              assertThatThrownBy(
                      () ->
                          socket.send(new byte[1], InetSocketAddress.createUnresolved("a.test", 1)))
                  .hasMessageContaining("lookup");
            });

    assertThat(trace).containsExactly("sent false", "error, open true");
  }

  @Test
  void anEndlessStreamOfDatagramsDoesNotStarveTimers() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  UdpSocket socket = UdpSocket.bind(loop, 0);
                  socket.onMessage(socket::send).send(new byte[1], socket.address());
                  loop.setTimeout(ofMillis(20), () -> socket.close(() -> log.add("timer")));
                }))
        .containsExactly("timer");
  }
}
