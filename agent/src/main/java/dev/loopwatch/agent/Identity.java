package dev.loopwatch.agent;

import dev.loopwatch.agent.inspect.MainProgram;
import dev.loopwatch.agent.inspect.SmallFiles;
import dev.loopwatch.agent.options.Options;
import dev.loopwatch.export.Start;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

/** Who and where this process is. */
final class Identity {
  private Identity() {}

  static Start startEvent(Options options, MainProgram program) {
    String service = Objects.requireNonNullElse(options.service(), program.name());
    String jvm = System.getProperty("java.vm.name") + " " + System.getProperty("java.version");
    return new Start(
        Instant.now(),
        host(),
        ProcessHandle.current().pid(),
        service,
        jvm,
        version(),
        options.masked());
  }

  static String version() {
    try (InputStream in =
        Objects.requireNonNull(Identity.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Returns how long the process has run, or a very long time if the platform won't say. */
  static Duration uptime() {
    return ProcessHandle.current()
        .info()
        .startInstant()
        .map(started -> Duration.between(started, Instant.now()))
        .orElse(Duration.ofDays(365));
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
