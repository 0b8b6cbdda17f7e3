package dev.loopwatch.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A process that {@link Fork} started. Its output and status stay readable after it is closed. */
public final class Child implements AutoCloseable {
  private static final Set<Child> OPEN = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(Child::close)));
  }

  private final List<String> command;
  private final Process process;
  private final Path stdout;
  private final Path stderr;

  private Child(ProcessBuilder builder) throws IOException {
    // Files, unlike pipes, never fill up and block the process.
    stdout = outputFile();
    stderr = outputFile();
    command = builder.command();
    process = builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start();
  }

  static Child start(ProcessBuilder builder) {
    try {
      Child child = new Child(builder);
      OPEN.add(child);
      return child;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns all of stdout so far. */
  public String stdout() {
    return read(stdout);
  }

  /** Returns all of stderr so far. */
  public String stderr() {
    return read(stderr);
  }

  /** Waits for a match of {@code regex} anywhere in stdout. */
  public MatchResult awaitStdout(String regex) {
    return awaitMatch(this::stdout, regex);
  }

  /** Waits for a match of {@code regex} anywhere in stderr. */
  public MatchResult awaitStderr(String regex) {
    return awaitMatch(this::stderr, regex);
  }

  /** Writes a line to stdin. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes stdin. */
  public void endInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a signal, such as {@code STOP}, {@code CONT} or {@code INT}. */
  public void signal(String name) {
    if (!isAlive()) {
      throw new AssertionError("Too late for SIG" + name + ": " + this);
    }
    // The shell has its own kill, which small images lack as a program.
    Child kill = Fork.program(Programs.require("sh"), "-c", "kill -s " + name + " " + pid()).run();
    if (kill.awaitExit() != 0) {
      throw new AssertionError(kill.toString());
    }
  }

  /** Waits for the process to end, and returns its exit status. */
  public int awaitExit() {
    return Patience.awaitValue(
        () -> isAlive() ? Optional.empty() : Optional.of(process.exitValue()),
        () -> "No end to " + this);
  }

  /** Sends SIGTERM, so that shutdown hooks run, and returns the exit status. */
  public int stop() {
    process.destroy();
    return awaitExit();
  }

  /** Kills the process and its descendants, and waits for it. Shutdown hooks don't run. */
  @Override
  public void close() {
    if (isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      awaitExit();
    }
    OPEN.remove(this);
  }

  /** Returns the command, status and output, for the message of a failing assertion. */
  @Override
  public String toString() {
    String status = isAlive() ? "running" : "exit status " + process.exitValue();
    return "%s (%s)%n--- stdout%n%s--- stderr%n%s"
        .formatted(String.join(" ", command), status, stdout(), stderr());
  }

  private MatchResult awaitMatch(Supplier<String> output, String regex) {
    Pattern pattern = Pattern.compile(regex, Pattern.MULTILINE);
    Supplier<String> complaint = () -> "No /" + regex + "/ from " + this;
    return Patience.awaitValue(
        () -> {
          boolean ended = !isAlive();
          Optional<MatchResult> match = pattern.matcher(output.get()).results().findFirst();
          if (ended && match.isEmpty()) {
            throw new AssertionError(complaint.get());
          }
          return match;
        },
        complaint);
  }

  private static Path outputFile() throws IOException {
    Path file = Files.createTempFile("harness-", ".txt");
    file.toFile().deleteOnExit();
    return file;
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
