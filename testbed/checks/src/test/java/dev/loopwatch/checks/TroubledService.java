package dev.loopwatch.checks;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.troubled.Troubled;
import com.fasterxml.jackson.databind.JsonNode;
import dev.loopwatch.harness.Child;
import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Patience;
import dev.loopwatch.harness.Recording;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A running {@link Troubled}. */
final class TroubledService implements AutoCloseable {
  final Child process;
  private int commands;

  TroubledService(Consumer<Fork> setup) {
    Fork fork = Fork.main(Troubled.class);
    setup.accept(fork);
    process = fork.start();
  }

  /** Sends a command, and waits until the service has carried it out. */
  void obey(String command) {
    process.send(command);
    commands++;
    process.awaitStdout("(?m)^done " + commands + "$");
  }

  /** Stalls the loops until {@code noticed} holds: a pause of the machine can swallow one stall. */
  void stallUntil(BooleanSupplier noticed) {
    Patience.await()
        .until(
            () -> {
              obey("sleep 300");
              return noticed.getAsBoolean();
            });
  }

  /** Checks that a stall from now on is recorded with its cause and line. */
  void assertDetectionWorks(Recording recording) {
    long before = recording.stalls().stream().filter(TroubledService::isNap).count();
    stallUntil(() -> recording.stalls().stream().filter(TroubledService::isNap).count() > before);
  }

  /** Checks that the JVM ends by itself once main has returned. */
  void assertExitsNormally() {
    process.endInput();
    assertThat(process.awaitExit()).as("%s", process).isZero();
  }

  static boolean isNap(JsonNode stall) {
    return stall.path("cause").asText().equals("sleep")
        && stall.at("/culprit/method").asText().equals("nap");
  }

  @Override
  public void close() {
    process.close();
  }
}
