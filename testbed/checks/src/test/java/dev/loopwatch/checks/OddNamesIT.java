package dev.loopwatch.checks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopwatch.harness.Child;
import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Patience;
import dev.loopwatch.harness.Programs;
import dev.loopwatch.loop.EventLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A thread's name that looks like markup stays text for every receiver. */
@Tag("wide")
class OddNamesIT {
  private static final String NAME =
      "\"} 1\n# EOF \\ <!channel> @all [a](b) \u001b[2J \uD83D\uDE00";

  @Test
  void inLabelsLogEventsAndChat() throws IOException {
    Path promtool = Programs.require("promtool");
    int port = Programs.freePort();
    try (OtlpReceiver receiver = new OtlpReceiver();
        WebhookReceiver hook = new WebhookReceiver();
        Child app =
            Fork.main(App.class)
                .agent("warmup=0s", "prometheus=" + port, hook.option())
                .env("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.endpoint("http/protobuf"))
                .start()) {
      Patience.await()
          .untilAsserted(
              () ->
                  assertThat(receiver.events("loopwatch.stall"))
                      .anyMatch(event -> NAME.equals(event.get("thread.name"))));

      JsonNode post =
          Patience.await()
              .until(() -> hook.postsWith("subject", NAME), posts -> !posts.isEmpty())
              .get(0);
      assertThat(post.path("text").asText())
          .contains("&lt;!channel&gt;")
          .doesNotContain("<", "@all", "](", "\n", "\u001b");

      String metrics =
          Patience.await()
              .ignoreExceptions()
              .until(() -> Http.get(port, "/metrics"), page -> page.contains("delay_p99"));
      assertThat(metrics).contains("loopwatch_loop_group=\"\\\"} 1\\n# EOF \\\\ <!channel>");
      try (Child check = Fork.program(promtool, "check", "metrics").start()) {
        check.send(metrics);
        check.endInput();
        assertThat(check.awaitExit()).as("%s", check).isZero();
      }
      assertThat(app.stderr()).doesNotContain("\u001b", "\n# EOF");
    }
  }

  static final class App {
    public static void main(String[] arguments) {
      EventLoop.builder()
          .name(NAME)
          .build()
          .start(
              loop ->
                  loop.setInterval(
                      Duration.ofSeconds(1),
                      () -> LockSupport.parkNanos(Duration.ofMillis(400).toNanos())))
          .join();
    }
  }
}
