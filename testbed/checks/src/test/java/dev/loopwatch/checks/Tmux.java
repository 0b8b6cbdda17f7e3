package dev.loopwatch.checks;

import static dev.loopwatch.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Programs;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;

/** One command in a real terminal of 80 by 24, on a tmux server that only this test knows. */
final class Tmux implements AutoCloseable {
  /** Says how the command ended and left the terminal, and keeps the screen until closed. */
  private static final String SCRIPT =
      """
      trap : INT; echo before; modes=$(stty -g); "$@"; status=$?
      [ "$modes" = "$(stty -g)" ] && modes=restored; echo "exit $status, $modes"; read line""";

  private final Path tmux = Programs.require("tmux");
  private final Path socket;

  Tmux(Path directory, Fork command) {
    socket = directory.resolve("tmux");
    Cli.done(
        fork("new-session", "-d", "-x", 80, "-y", 24, "sh", "-c", SCRIPT, "sh")
            .arguments(command.command().toArray()));
  }

  String run(Object... arguments) {
    return Cli.done(fork(arguments));
  }

  /** Waits until the screen matches {@code regex}, and returns it. */
  String awaitScreen(String regex) {
    AtomicReference<String> seen = new AtomicReference<>();
    await()
        .untilAsserted(() -> assertThat(seen.updateAndGet(old -> screen())).containsPattern(regex));
    return seen.get();
  }

  /** Returns the screen, after the lines that have scrolled off it. */
  String screen() {
    return run("capture-pane", "-p", "-S", "-");
  }

  String screenWithColours() {
    return run("capture-pane", "-p", "-e");
  }

  @Override
  public void close() {
    run("kill-server");
  }

  private Fork fork(Object... arguments) {
    return Fork.program(tmux, "-u", "-S", socket, "-f", "/dev/null").arguments(arguments);
  }
}
