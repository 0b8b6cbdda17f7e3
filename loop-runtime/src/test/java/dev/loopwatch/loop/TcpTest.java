package dev.loopwatch.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TcpTest {
  @Test
  void echoesAndClosesWhenBothSidesHaveEnded() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              TcpServer server = TcpServer.listen(loop, 0, socket -> socket.onData(socket::write));
              TcpSocket client =
                  TcpSocket.connect(loop, server.address())
                      .onConnect(() -> log.add("connect"))
                      .onData(data -> log.add(new String(data, UTF_8)))
                      .onEnd(() -> log.add("end"))
                      .onClose(() -> server.close(() -> log.add("closed")));
              client.write("héllo");
              client.end();
            });

    assertThat(trace).containsExactly("connect", "héllo", "end", "closed");
  }
}
