package dev.loopwatch.agent;

import dev.loopwatch.agent.options.Options;
import dev.loopwatch.agent.options.OtelSettings;
import dev.loopwatch.export.Start;
import dev.loopwatch.export.http.HttpTarget;
import dev.loopwatch.export.json.EventJson;
import dev.loopwatch.export.otel.OtlpExporter;
import dev.loopwatch.export.otel.PrometheusExporter;
import dev.loopwatch.export.recording.RecordingExporter;
import dev.loopwatch.export.webhook.WebhookExporter;
import java.net.InetSocketAddress;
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

  /** The recording needs no loop, so that it can show that none was ever seen. */
  void startRecording(Runnable headStart) {
    Path pattern = options.record();
    if (pattern != null) {
      Path file = Path.of(pattern.toString().replace("%p", Long.toString(start.pid())));
      outputs.add(
          "recording",
          () -> {
            // Loads the encoder now, so that this does not compete with the first loop's start.
            EventJson.toLine(EventJson.toJson(start));
            headStart.run();
            return new RecordingExporter(
                file, options.recordMax(), options.recordKeep(), outputs.health());
          });
    }
  }

  /** These wait for a loop: JAVA_TOOL_OPTIONS also reaches JVMs that must not take the port. */
  void startNetwork() {
    OtelSettings otel = options.otel();
    if (otel.exports()) {
      outputs.add("otel", () -> new OtlpExporter(otel.options(), outputs.health()));
    } else if (otel.isOverruled()) {
      outputs
          .health()
          .tellOnce(
              "otel disabled",
              "otel: this JVM sets OTEL_SDK_DISABLED; to send, add the option otel.sdk.disabled=false");
    }
    InetSocketAddress address = options.prometheus();
    if (address != null) {
      outputs.add(
          "prometheus", () -> new PrometheusExporter(address, otel.options(), outputs.health()));
    }
    HttpTarget hook = options.webhook();
    if (hook != null) {
      outputs.add(
          "webhook",
          () ->
              new WebhookExporter(
                  hook, options.webhookFormat(), start.service(), outputs.health()));
    }
  }
}
