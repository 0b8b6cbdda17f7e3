package dev.loopwatch.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopwatch.demo.scenario.Scenario;
import dev.loopwatch.harness.Child;
import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Project;
import dev.loopwatch.harness.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A finished run of demo-apps.jar under the agent. */
record DemoRun(Child process, Recording recording) {
  /** These causes blame the machine, and on a shared one they may be true of any run. */
  private static final Set<String> MACHINE = Set.of("cpu-starved", "paused");

  private static final int ATTEMPTS = 3;

  /** Short of cores, a collection is many times as long, and the watchdog misses stalls whole. */
  private static final Set<String> SIGNS_OF_LOAD = Set.of("cpu-starved", "paused", "gc", "unknown");

  /** Every fault lasts longer. A hiccup of the machine can stretch innocent code up to this. */
  private static final int HICCUP_MS = 100;

  static Fork demo(Object... arguments) {
    return Fork.jar(Project.built("demo-apps/target/demo-apps.jar"), arguments);
  }

  /** Plays a scenario again if the machine got in its way. The last attempt counts regardless. */
  static DemoRun of(Path directory, Object... arguments) {
    for (int attempt = 1; ; attempt++) {
      DemoRun run = play(new Recording(directory.resolve(attempt + ".jsonl")), arguments);
      if (attempt == ATTEMPTS || !run.wasDisturbed()) {
        return run;
      }
    }
  }

  private static DemoRun play(Recording recording, Object... arguments) {
    Child process =
        demo(arguments).arguments("--seconds", 2).agent("warmup=0s", recording.option()).run();
    assertThat(process.awaitExit()).as("%s", process).isZero();
    assertThat(recording.awaitStop().path("errors").asLong()).as("%s", process).isZero();
    return new DemoRun(process, recording);
  }

  /** Returns the line that a scenario's source marks as the one that blocks. */
  static String markedLine(String file) throws IOException {
    Path scenarios = Project.root().resolve("demo-apps/src/main/java/dev/loopwatch/demo/scenario");
    List<String> lines = Files.readAllLines(scenarios.resolve(file));
    List<String> marked = lines.stream().filter(line -> line.endsWith("// blocks")).toList();
    assertThat(marked).hasSize(1);
    return file + ":" + (lines.indexOf(marked.get(0)) + 1);
  }

  /** Returns a stall's or alert's verdict, such as {@code regex at Redos.java:51}. */
  static String verdict(JsonNode record) {
    return "%s at %s:%d"
        .formatted(
            record.path("cause").asText(),
            record.at("/culprit/file").asText(),
            record.at("/culprit/line").asInt());
  }

  List<JsonNode> stalls() {
    return withoutCatchingUp().stream().filter(DemoRun::isOfTheService).toList();
  }

  List<JsonNode> fired() {
    return recording.alerts().stream()
        .filter(alert -> alert.path("state").asText().equals("firing"))
        .filter(DemoRun::isOfTheService)
        .toList();
  }

  /** Returns the longest that the client waited for {@code path}, as it printed. */
  long feltMaxMs(String path) {
    return Long.parseLong(process.awaitStdout("^  " + path + " .* (\\d+) ms$").group(1));
  }

  /**
   * The requests that piled up behind a fault are served in one go. On a slow machine that is a
   * true stall of its own, in the server's code, and it begins as the fault ends.
   */
  private List<JsonNode> withoutCatchingUp() {
    List<JsonNode> stalls = new ArrayList<>();
    Instant caughtUpBy = Instant.MIN;
    for (JsonNode stall : recording.stalls()) {
      Instant start = Instant.parse(stall.path("start").asText());
      if (stall.at("/culprit/class").asText().startsWith(Scenario.class.getPackageName())) {
        caughtUpBy = start.plusMillis(stall.path("durationMs").asLong() + HICCUP_MS);
        stalls.add(stall);
      } else if (!stall.has("loop") || start.isAfter(caughtUpBy)) {
        stalls.add(stall);
      }
    }
    return stalls;
  }

  private boolean wasDisturbed() {
    List<JsonNode> stalls = withoutCatchingUp();
    return stalls.stream().anyMatch(stall -> stall.path("durationMs").asDouble() < HICCUP_MS)
        || Stream.concat(stalls.stream(), recording.alerts().stream())
            .anyMatch(record -> SIGNS_OF_LOAD.contains(record.path("cause").asText()));
  }

  private static boolean isOfTheService(JsonNode record) {
    return !MACHINE.contains(record.path("cause").asText());
  }
}
