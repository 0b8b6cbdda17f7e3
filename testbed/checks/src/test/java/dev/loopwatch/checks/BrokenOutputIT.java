package dev.loopwatch.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Programs;
import dev.loopwatch.harness.Recording;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Whatever becomes of a destination, the service answers and exits, and detection goes on. */
class BrokenOutputIT {
  @TempDir Path directory;

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsToldOfOnce() {
    assertConsoleGoesOnWith("record=/dev/full");
  }

  @Test
  void soIsARecordingThatCannotBeCreated() throws IOException {
    assertConsoleGoesOnWith(
        "record=" + Files.createFile(directory.resolve("file")).resolve("below.jsonl"));
  }

  @Test
  void aDeletedRecordingBeginsAgain() throws IOException {
    Recording recording = Recording.in(directory);
    try (TroubledService service = new TroubledService(fork -> fork.agent(recording.option()))) {
      service.assertDetectionWorks(recording);
      Files.delete(recording.file());

      service.assertDetectionWorks(recording);
      service.assertExitsNormally();
    }
    assertThat(recording.all().get(0).path("type").asText()).isEqualTo("start");
  }

  @Test
  void aPortInUseIsNamed() throws IOException {
    Recording recording = Recording.in(directory);
    try (ServerSocket taken = loopbackSocket();
        TroubledService service =
            new TroubledService(
                fork -> fork.agent(recording.option(), "prometheus=" + taken.getLocalPort()))) {
      service.process.awaitStderr("prometheus.*" + taken.getLocalPort());
      service.assertDetectionWorks(recording);
      service.assertExitsNormally();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void withStderrTheRecordingAndEveryReceiverHungMetricsStillCount() throws IOException {
    Path stderr = directory.resolve("stderr");
    Path recording = directory.resolve("recording");
    Fork.program(Programs.require("mkfifo"), stderr, recording).run();
    String withFullPipe = "exec 3<>\"$0\"; head -c 65536 /dev/zero >&3; exec \"$@\" 2>&3";
    int port = Programs.freePort();
    // It takes connections, and never reads or answers.
    try (ServerSocket deaf = loopbackSocket();
        TroubledService service =
            new TroubledService(
                fork ->
                    fork.under("sh", "-c", withFullPipe, stderr)
                        .agent(
                            "warmup=0s",
                            "record=" + recording,
                            "prometheus=" + port,
                            "webhook=http://127.0.0.1:" + deaf.getLocalPort(),
                            "otel.exporter.otlp.endpoint=http://127.0.0.1:" + deaf.getLocalPort(),
                            "otel.metric.export.interval=200"))) {
      service.stallUntil(
          () ->
              scrape(port).matches("(?s).*loopwatch_stalls_total\\{[^}]*\"sleep\"[^}]*} [5-9].*"));
      service.assertExitsNormally();
    }
  }

  private static void assertConsoleGoesOnWith(String option) {
    try (TroubledService service = new TroubledService(fork -> fork.agent(option))) {
      service.stallUntil(() -> service.process.stderr().contains("Troubled.nap"));
      service.assertExitsNormally();
      assertThat(service.process.stderr().lines())
          .filteredOn(line -> line.contains(option.substring("record=".length())))
          .hasSize(1);
    }
  }

  private static ServerSocket loopbackSocket() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  private static String scrape(int port) {
    try (InputStream page =
        URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
      return new String(page.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException notYetListening) {
      return "";
    }
  }
}
