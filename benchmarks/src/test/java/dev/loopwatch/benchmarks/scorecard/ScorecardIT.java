package dev.loopwatch.benchmarks.scorecard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.harness.Jdk;
import dev.loopwatch.harness.Server;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The part of the scorecard that every build runs. */
class ScorecardIT {
  private static final List<String> SUBSET =
      List.of(
          "cpu-then-sleep",
          "future",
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
          "on-worker",
          "deadlock");

  @Test
  void namesTheCauseLineAndDetailOfEachKindOfFault(@TempDir Path directory) throws Exception {
    List<Trial.Result> results = Scorecard.run(Server.VERTX_5, Jdk.CURRENT, SUBSET, directory);

    // How long a fault really takes on a busy machine is the full scorecard's business.
    assertThat(results)
        .hasSameSizeAs(SUBSET)
        .allSatisfy(
            result -> assertThat(result.missed()).as("%s", result).isSubsetOf(Check.DURATION));
  }
}
