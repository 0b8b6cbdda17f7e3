package dev.loopwatch.agent;

import dev.loopwatch.agent.options.Options;
import dev.loopwatch.export.Start;
import dev.loopwatch.export.otel.OtlpExporter;
import dev.loopwatch.export.otel.PrometheusExporter;
import dev.loopwatch.export.recording.RecordingExporter;
import dev.loopwatch.export.webhook.WebhookExporter;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;

/** Which exporters the options ask for, and when each starts. */
final class Destinations {
  private final Options options;
  private final Start start;
  private final Outputs outputs;

  Destinations(Options options, Start start, Outputs outputs) {
    this.options = options;
    this.start = start;
    this.outputs = outputs;
  }

  /** The recording begins at once, so that it can show that no loop was ever seen. */
  void startRecording() {
    Path pattern = options.record();
    if (pattern != null) {
      Path file = Path.of(pattern.toString().replace("%p", Long.toString(start.pid())));
      outputs.add(
          "recording",
          () ->
              new RecordingExporter(
                  file, options.recordMax(), options.recordKeep(), outputs.health()));
    }
  }

  /** These wait for a loop: JAVA_TOOL_OPTIONS also reaches JVMs that must not take the port. */
  void startNetwork() {
    if (options.otlp()) {
      outputs.add("otel", () -> new OtlpExporter(options.otelOptions(), outputs.health()));
    }
    InetSocketAddress address = options.prometheus();
    if (address != null) {
      outputs.add(
          "prometheus",
          () -> new PrometheusExporter(address, options.otelOptions(), outputs.health()));
    }
    URI url = options.webhook();
    if (url != null) {
      outputs.add("webhook", () -> new WebhookExporter(url, start.service(), outputs.health()));
    }
  }
}
