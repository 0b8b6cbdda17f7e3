package dev.loopwatch.agent;

import dev.loopwatch.agent.inspect.MainProgram;
import dev.loopwatch.core.event.Start;
import dev.loopwatch.core.event.Version;
import dev.loopwatch.core.guard.Lazy;
import dev.loopwatch.core.guard.SmallFiles;
import dev.loopwatch.core.options.Options;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

/** Who and where this process is. */
final class Identity {
  private final Options options;
  private final String service;
  private final Instant started = Instant.now();

  /** Asking for the pid sets up the JDK's reaper of processes, and the console needs none of it. */
  private final Lazy<Start> start = new Lazy<>(this::newStartEvent);

  Identity(Options options, MainProgram program) {
    this.options = options;
    this.service = Objects.requireNonNullElse(options.service(), program.name());
  }

  String service() {
    return service;
  }

  Start startEvent() {
    return start.get();
  }

  /** Returns how long the process has run, or a very long time if the platform won't say. */
  static Duration uptime() {
    return ProcessHandle.current()
        .info()
        .startInstant()
        .map(started -> Duration.between(started, Instant.now()))
        .orElse(Duration.ofDays(365));
  }

  private Start newStartEvent() {
    String jvm = System.getProperty("java.vm.name") + " " + System.getProperty("java.version");
    long pid = ProcessHandle.current().pid();
    return new Start(started, host(), pid, service, jvm, Version.current(), options.masked());
  }

  /** The JDK's way to the host's name is a DNS query, which can hang. */
  private static String host() {
    try {
      return SmallFiles.read(new File("/proc/sys/kernel/hostname")).strip();
    } catch (IOException notLinux) {
      Map<String, String> environment = System.getenv();
      return environment.getOrDefault(
          "HOSTNAME", environment.getOrDefault("COMPUTERNAME", "localhost"));
    }
  }
}
