package dev.loopwatch.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HarnessTest {
  @Test
  void aRecordingIsReadUpToItsLastWholeLine(@TempDir Path directory) throws IOException {
    Recording recording = Recording.in(directory);
    assertThat(recording.all()).isEmpty();

    Files.writeString(
        recording.file(),
        """
        {"type":"stall","id":"a","ongoing":true}
        {"type":"stall","id":"a","ongoing":false}
        {"type":"sta""");

    assertThat(recording.of("stall")).hasSize(2);
    assertThat(recording.stalls()).hasSize(1);
  }

  @Test
  void waitingOnAProcessThatHasEndedFailsWithItsOutput() {
    try (Child child = shell("echo broken >&2; exit 3").start()) {
      assertThatThrownBy(() -> child.awaitStdout("never"))
          .hasMessageContainingAll("exit status 3", "broken");
    }
  }

  @Test
  void closingEndsAProcessThatIsStopped() {
    Child child = shell("read word; echo got $word; read more").start();
    try (child) {
      child.send("this");
      assertThat(child.awaitStdout("got (\\w+)\\n").group(1)).isEqualTo("this");
      child.signal("STOP");
    }

    assertThat(child.isAlive()).isFalse();
  }

  private static Fork shell(String script) {
    return Fork.program(Programs.require("sh"), "-c", script);
  }
}
