package dev.loopwatch.export.otel;

import io.opentelemetry.exporter.prometheus.PrometheusMetricReader;
import io.prometheus.metrics.config.PrometheusProperties;
import io.prometheus.metrics.expositionformats.ExpositionFormatWriter;
import io.prometheus.metrics.expositionformats.ExpositionFormats;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** Answers one HTTP request for the metrics, in the format that the client prefers. */
final class Scrape {
  private static final int MAX_HEAD_BYTES = 16 * 1024;
  private static final Pattern REQUEST_LINE =
      Pattern.compile("(\\S+) ([^ ?]+)(?:\\?\\S*)? HTTP/1\\.[01]");

  private final PrometheusMetricReader reader;

  /** With no properties: those of the process are meant for the application's Prometheus client. */
  private final ExpositionFormats formats =
      ExpositionFormats.init(PrometheusProperties.builder().build());

  Scrape(PrometheusMetricReader reader) {
    this.reader = reader;
  }

  void answer(InputStream in, OutputStream out) throws IOException {
    List<String> head = readHead(new BufferedInputStream(in));
    Matcher request = REQUEST_LINE.matcher(head.isEmpty() ? "" : head.get(0));
    if (!request.matches()) {
      Response.refusal(
              "400 Bad Request", "This port speaks plain HTTP, with headers of up to 16 KB.")
          .write(out, true);
      return;
    }
    String method = request.group(1);
    Response response;
    if (!method.equals("GET") && !method.equals("HEAD")) {
      response = Response.refusal("405 Method Not Allowed", "Use GET.");
    } else if (!List.of("/metrics", "/metrics/", "/").contains(request.group(2))) {
      response = Response.refusal("404 Not Found", "The metrics are at /metrics.");
    } else {
      response = metrics(header(head, "accept"), header(head, "accept-encoding").contains("gzip"));
    }
    response.write(out, !method.equals("HEAD"));
  }

  private Response metrics(String accept, boolean gzip) throws IOException {
    ExpositionFormatWriter preferred = formats.findWriter(accept);
    // Protobuf is not in the jar, and a Prometheus that asks for it also takes text.
    ExpositionFormatWriter writer =
        preferred.isAvailable() ? preferred : formats.getPrometheusTextFormatWriter();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (OutputStream encoded = gzip ? new GZIPOutputStream(body) : body) {
      writer.write(
          encoded, new MetricSnapshots(reader.collect().stream().map(Scrape::withHelp).toList()));
    }
    String headers =
        "Content-Type: "
            + writer.getContentType()
            + "\r\n"
            + (gzip ? "Content-Encoding: gzip\r\n" : "");
    return new Response("200 OK", headers, body.toByteArray());
  }

  /** The SDK writes {@code target_info} without help text, which promtool's check refuses. */
  private static MetricSnapshot withHelp(MetricSnapshot metric) {
    if (metric instanceof InfoSnapshot info) {
      MetricMetadata described =
          MetricMetadata.builder()
              .name(info.getMetadata().getName())
              .help("The process that is watched.")
              .build();
      return new InfoSnapshot(described, info.getDataPoints());
    }
    return metric;
  }

  /** Returns the lines before the first empty one, or none if they are too long. */
  private static List<String> readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int read = 0; read < MAX_HEAD_BYTES; read++) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      } else if (next == '\n' && !head.isEmpty() && head.charAt(head.length() - 1) == '\n') {
        return head.toString().lines().toList();
      } else if (next != '\r') {
        head.append((char) next);
      }
    }
    return List.of();
  }

  private static String header(List<String> head, String name) {
    return head.stream()
        .filter(line -> line.toLowerCase(Locale.ROOT).startsWith(name + ":"))
        .map(line -> line.substring(name.length() + 1).strip())
        .collect(Collectors.joining(","));
  }

  @SuppressWarnings("ArrayRecordComponent") // Written once, and never compared.
  private record Response(String status, String headers, byte[] body) {
    static Response refusal(String status, String reason) {
      return new Response(
          status,
          "Content-Type: text/plain\r\nAllow: GET, HEAD\r\n",
          (reason + "\n").getBytes(StandardCharsets.US_ASCII));
    }

    void write(OutputStream out, boolean withBody) throws IOException {
      String head =
          "HTTP/1.1 "
              + status
              + "\r\n"
              + headers
              + "Content-Length: "
              + body.length
              + "\r\nConnection: close\r\n\r\n";
      out.write(head.getBytes(StandardCharsets.US_ASCII));
      if (withBody) {
        out.write(body);
      }
    }
  }
}
