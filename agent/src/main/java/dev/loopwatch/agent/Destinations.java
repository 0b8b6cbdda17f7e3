package dev.loopwatch.agent;

import dev.loopwatch.core.control.Outlet;
import dev.loopwatch.core.event.Exporter;
import dev.loopwatch.core.event.Start;
import dev.loopwatch.core.options.HttpTarget;
import dev.loopwatch.core.options.Options;
import dev.loopwatch.core.options.OtelSettings;
import dev.loopwatch.export.json.EventJson;
import dev.loopwatch.export.otel.OtlpExporter;
import dev.loopwatch.export.otel.PrometheusExporter;
import dev.loopwatch.export.recording.RecordingExporter;
import dev.loopwatch.export.webhook.WebhookExporter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Which exporters the options ask for, and when each starts. */
final class Destinations {
  /** The JVM prints a warning on the application's stdout for each thread that it can't start. */
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  private record Unstarted(String name, Outlet outlet, Callable<? extends Exporter> factory) {}

  private final Options options;
  private final Identity identity;
  private final Outputs outputs;

  // Guarded by this: the watchdog starts them, and the diagnosis thread tries again.
  private final Set<String> opened = new HashSet<>();
  private final Queue<Unstarted> unstarted = new ArrayDeque<>();
  private long retryAt = System.nanoTime();

  Destinations(Options options, Identity identity, Outputs outputs) {
    this.options = options;
    this.identity = identity;
    this.outputs = outputs;
  }

  /** The recording needs no loop, so that it can show that none was ever seen. */
  void startRecording(Runnable headStart) {
    Path pattern = options.record();
    if (pattern != null) {
      Start start = identity.startEvent();
      Path file = Path.of(pattern.toString().replace("%p", Long.toString(start.pid())));
      outputs
          .open("recording")
          .start(
              () -> {
                // Loads the encoder now, so that this does not compete with the first loop's start.
                EventJson.toLine(start);
                headStart.run();
                return new RecordingExporter(
                    file, options.recordMax(), options.recordKeep(), outputs.health());
              });
    }
  }

  /**
   * These wait for a loop: JAVA_TOOL_OPTIONS also reaches JVMs that must not take the port. However
   * often this is called, each starts once.
   */
  synchronized void startNetwork() {
    OtelSettings otel = options.otel();
    if (otel.exports()) {
      open("otel", () -> new OtlpExporter(otel.options(), outputs.health()));
    } else if (otel.isOverruled()) {
      outputs
          .health()
          .tellOnce(
              "otel disabled",
              "otel: this JVM sets OTEL_SDK_DISABLED; to send, add the option otel.sdk.disabled=false");
    }
    InetSocketAddress address = options.prometheus();
    if (address != null) {
      open("prometheus", () -> new PrometheusExporter(address, otel.options(), outputs.health()));
    }
    HttpTarget hook = options.webhook();
    if (hook != null) {
      open(
          "webhook",
          () ->
              new WebhookExporter(
                  hook, options.webhookFormat(), identity.service(), outputs.health()));
    }
    startThoseWaiting();
  }

  /** Starts the exporters for which there was no thread. Their events have waited meanwhile. */
  synchronized void startThoseWaiting() {
    while (!unstarted.isEmpty() && System.nanoTime() - retryAt >= 0) {
      Unstarted next = unstarted.element();
      try {
        next.outlet().start(next.factory());
        unstarted.remove();
      } catch (OutOfMemoryError noThread) {
        retryAt = System.nanoTime() + RETRY_NANOS;
        outputs.health().error(next.name(), "waits until a thread can be started: " + noThread);
      }
    }
  }

  private void open(String name, Callable<? extends Exporter> factory) {
    if (!opened.contains(name)) {
      unstarted.add(new Unstarted(name, outputs.open(name), factory));
      opened.add(name);
    }
  }
}
