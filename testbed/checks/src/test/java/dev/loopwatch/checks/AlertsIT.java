package dev.loopwatch.checks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.loopwatch.harness.Patience;
import dev.loopwatch.harness.Recording;
import dev.loopwatch.harness.RunningServer;
import dev.loopwatch.harness.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertsIT {
  private final List<JsonNode> posts = new CopyOnWriteArrayList<>();
  private HttpServer receiver;
  private Recording recording;

  @BeforeEach
  void listen(@TempDir Path directory) throws IOException {
    recording = Recording.in(directory);
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/hook/s3cr3t",
        exchange -> {
          posts.add(new ObjectMapper().readTree(exchange.getRequestBody()));
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    receiver.start();
  }

  @AfterEach
  void stopListening() {
    receiver.stop(0);
  }

  private RunningServer start(String options) {
    String webhook = "webhook=http://127.0.0.1:" + receiver.getAddress().getPort() + "/hook/s3cr3t";
    String quick = "warmup=0s,interval=200ms,alert.window=1s,alert.resolve=400ms";
    RunningServer server =
        Server.NETTY_41.start(
            fork ->
                fork.flags("-Dshop.loops=4").agent(options, quick, webhook, recording.option()));
    for (int i = 0; i < 4; i++) {
      server.ping();
    }
    return server;
  }

  private List<JsonNode> postsWithCause(String cause) {
    return posts.stream().filter(post -> post.path("cause").asText().equals(cause)).toList();
  }

  @Test
  void aStallReachesTheWebhookAndTheConsoleDespiteABadOption() throws IOException {
    try (RunningServer server = start("service=checkout,treshold=1s")) {
      // While an alert of the start-up is firing, a stall raises none of its own.
      Patience.await()
          .pollInterval(Duration.ofSeconds(2))
          .untilAsserted(
              () -> {
                server.run("sleep");
                assertThat(postsWithCause("sleep")).isNotEmpty();
              });
      Patience.await().until(() -> postsWithCause("sleep").size() >= 2);
      server.process().stop();

      List<JsonNode> told = postsWithCause("sleep");
      assertThat(told).map(post -> post.path("state").asText()).startsWith("firing", "resolved");
      assertThat(told.get(0).path("text").asText())
          .matches(
              "ALERT checkout: delay.p99 .* &gt; 50 ms on .*, mostly sleep at \\w+.java:\\d+ .*");
      assertThat(server.process().stderr())
          .contains("[loopwatch] unknown option 'treshold'; the nearest valid one is threshold")
          .contains("[loopwatch] ALERT delay.p99 ", "[loopwatch] RESOLVED delay.p99 ")
          .doesNotContain("s3cr3t");
      assertThat(Files.readString(recording.file())).contains("webhook").doesNotContain("s3cr3t");
    }
  }

  @Test
  void aStoppedProcessIsOneNotification() throws InterruptedException {
    try (RunningServer server = start("alert.delay.p99=500ms,alert.delay.max=500ms")) {
      server.process().signal("STOP");
      Thread.sleep(1500); // The length of the pause.
      server.process().signal("CONT");
      Patience.await().until(() -> postsWithCause("paused").size() >= 2);

      assertThat(posts)
          .filteredOn(post -> !post.path("cause").asText().equals("class-loading"))
          .map(post -> post.path("subject").asText() + " " + post.path("state").asText())
          .containsExactly("process firing", "process resolved");
    }
  }
}
