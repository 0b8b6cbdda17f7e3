package dev.loopwatch.harness;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes a process to start, most often a JVM. Arguments may be paths or numbers as well as
 * text. The process inherits no variable that configures a JVM, loopwatch or OpenTelemetry.
 */
public final class Fork {
  private static final String NOT_INHERITED =
      "JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS|LOOPWATCH_.*|OTEL_.*";

  private final @Nullable Path program;
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> flags = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Jdk jdk = Jdk.CURRENT;
  private @Nullable File directory;

  private Fork(@Nullable Path program) {
    this.program = program;
  }

  /** Describes {@code java ARGUMENTS}. */
  public static Fork java(Object... arguments) {
    return new Fork(null).arguments(arguments);
  }

  /** Describes {@code java -jar JAR ARGUMENTS}. */
  public static Fork jar(Path jar, Object... arguments) {
    return java("-jar", jar).arguments(arguments);
  }

  /** Describes a JVM that runs {@code main} on the whole class path of the caller. */
  public static Fork main(Class<?> main, Object... arguments) {
    return java("-cp", System.getProperty("java.class.path"), main.getName()).arguments(arguments);
  }

  /** Describes {@code java -jar loopwatch.jar ARGUMENTS}. */
  public static Fork loopwatch(Object... arguments) {
    return jar(Project.agentJar(), arguments);
  }

  /** Describes any other program. See {@link Programs#require} and {@link Jdk#tool}. */
  public static Fork program(Path program, Object... arguments) {
    return new Fork(program).arguments(arguments);
  }

  /** Chooses the JDK. */
  public Fork on(Jdk jdk) {
    this.jdk = jdk;
    return this;
  }

  /** Adds loopwatch.jar as a Java agent, with options such as {@code threshold=100ms}. */
  public Fork agent(String... options) {
    String suffix = options.length == 0 ? "" : "=" + String.join(",", options);
    return flags("-javaagent:" + Project.agentJar() + suffix);
  }

  /** Adds JVM flags. They and agents keep the order in which they were added. */
  public Fork flags(String... more) {
    flags.addAll(List.of(more));
    return this;
  }

  /** Adds arguments at the end of the command. */
  public Fork arguments(Object... more) {
    Arrays.stream(more).map(String::valueOf).forEach(arguments::add);
    return this;
  }

  /** Runs the command under another, such as {@code taskset -c 0}. */
  public Fork under(Object... command) {
    Arrays.stream(command).map(String::valueOf).forEach(wrapper::add);
    return this;
  }

  /** Sets an environment variable. */
  public Fork env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Sets the working directory. */
  public Fork in(Path directory) {
    this.directory = directory.toFile();
    return this;
  }

  /** Returns the whole command line. */
  public List<String> command() {
    List<String> command = new ArrayList<>(wrapper);
    command.add((program == null ? jdk.tool("java") : program).toString());
    command.addAll(flags);
    command.addAll(arguments);
    return command;
  }

  /** Starts the process. The caller closes it. */
  public Child start() {
    ProcessBuilder builder = new ProcessBuilder(command()).directory(directory);
    builder.environment().keySet().removeIf(name -> name.matches(NOT_INHERITED));
    builder.environment().putAll(environment);
    return Child.start(builder);
  }

  /** Runs the process to its end, with no input. Its output and status can then be read. */
  public Child run() {
    try (Child child = start()) {
      child.endInput();
      child.awaitExit();
      return child;
    }
  }
}
