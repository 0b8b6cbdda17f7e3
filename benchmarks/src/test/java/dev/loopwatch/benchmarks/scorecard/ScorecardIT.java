package dev.loopwatch.benchmarks.scorecard;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.faults.Expected;
import com.fasterxml.jackson.databind.JsonNode;
import dev.loopwatch.harness.Jdk;
import dev.loopwatch.harness.Recording;
import dev.loopwatch.harness.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The part of the scorecard that every build runs. */
class ScorecardIT {
  private static final List<String> SUBSET =
      List.of(
          "sleep-then-cpu",
          "serializer",
          "logging",
          "json",
          "regex",
          "regex-many",
          "file-read",
          "url",
          "jdbc-nio",
          "dns",
          "static-init",
          "flood",
          "resubmit",
          "sigstop",
          "jdbc-on-worker",
          "deadlock");

  private static final Set<String> OF_THE_MACHINE = Set.of("gc", "paused", "cpu-starved");
  private static final int ROUNDS = 4;

  /** Stacks are rationed where they are costly, so a starved server's misses are played again. */
  @Test
  void namesTheCauseLineAndDetailOfEachKindOfFault(@TempDir Path directory) throws Exception {
    List<String> names = SUBSET;
    for (int round = 1; !names.isEmpty(); round++) {
      Path own = Files.createDirectory(directory.resolve("round-" + round));
      List<Trial.Result> results = Scorecard.run(Server.VERTX_5, Jdk.CURRENT, names, own);
      List<Trial.Result> wrong = results.stream().filter(result -> !isRight(result)).toList();

      assertThat(results).hasSameSizeAs(names);
      if (round == ROUNDS || Recording.in(own).stalls().stream().noneMatch(ScorecardIT::starved)) {
        assertThat(wrong).isEmpty();
      }
      names = wrong.stream().map(result -> result.trial().name()).toList();
    }
  }

  /**
   * A busy machine adds stalls of its own, and lengthens others. If it kept a fault from the core,
   * that is the right verdict, and the fault's line must still be in the stacks.
   */
  private static boolean isRight(Trial.Result result) {
    Expected wanted = result.trial().expected();
    List<JsonNode> ofTheFault =
        result.stalls().stream()
            .filter(
                stall ->
                    cause(stall).equals(wanted.cause()) || !OF_THE_MACHINE.contains(cause(stall)))
            .toList();
    if (wanted.cause() == null || !ofTheFault.isEmpty()) {
      return result.trial().judge(ofTheFault).missed().stream().allMatch(Check.DURATION::equals);
    }
    return result.stalls().stream()
        .anyMatch(
            stall -> starved(stall) && stall.path("stacks").toString().contains(wanted.location()));
  }

  private static boolean starved(JsonNode stall) {
    return cause(stall).equals("cpu-starved")
        && stall.path("cpuMs").asDouble() < stall.path("durationMs").asDouble() / 2;
  }

  private static String cause(JsonNode stall) {
    return stall.path("cause").asText();
  }
}
