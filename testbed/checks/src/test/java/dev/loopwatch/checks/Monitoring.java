package dev.loopwatch.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loopwatch.harness.Child;
import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Programs;
import dev.loopwatch.harness.Project;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus, with the shipped rules, and a real Alertmanager. Both stay on loopback. */
final class Monitoring implements AutoCloseable {
  static final Path RULES = Project.root().resolve("deploy/prometheus-rules.yml");

  private static final ObjectMapper JSON = new ObjectMapper();

  private final int prometheusPort = Programs.freePort();
  private final int alertmanagerPort = Programs.freePort();
  private final Child prometheus;
  private final Child alertmanager;

  /** A scrape that outlasts its interval fails, and with it the wait of a rule starts over. */
  Monitoring(Path directory, String scrapeInterval, int firstTarget, int secondTarget)
      throws IOException {
    Path prometheusProgram = Programs.require("prometheus");
    Path alertmanagerProgram =
        Programs.find("alertmanager").orElseGet(() -> Programs.require("prometheus-alertmanager"));
    Path routing =
        Files.writeString(
            directory.resolve("alertmanager.yml"),
            """
        route: {receiver: nobody}
        receivers: [{name: nobody}]
        """);
    Path scraping =
        Files.writeString(
            directory.resolve("prometheus.yml"),
            """
        global: {scrape_interval: %s, evaluation_interval: 1s}
        rule_files: ['%s']
        alerting: {alertmanagers: [{static_configs: [{targets: ['127.0.0.1:%d']}]}]}
        scrape_configs: [{job_name: shops, static_configs: [{targets: ['127.0.0.1:%d', '127.0.0.1:%d']}]}]
        """
                .formatted(scrapeInterval, RULES, alertmanagerPort, firstTarget, secondTarget));
    alertmanager =
        Fork.program(
                alertmanagerProgram,
                "--config.file=" + routing,
                "--storage.path=" + directory.resolve("alerts"),
                "--web.listen-address=127.0.0.1:" + alertmanagerPort,
                "--cluster.listen-address=")
            .start();
    prometheus =
        Fork.program(
                prometheusProgram,
                "--config.file=" + scraping,
                "--storage.tsdb.path=" + directory.resolve("series"),
                "--web.listen-address=127.0.0.1:" + prometheusPort)
            .start();
  }

  void awaitReady() {
    prometheus.awaitStderr("Server is ready");
    alertmanager.awaitStderr("Listening");
  }

  /** Returns the value of each series that a query gives now, less those that are not a number. */
  List<Double> query(String promql) throws IOException {
    JsonNode answer =
        JSON.readTree(
            Http.get(prometheusPort, "/api/v1/query?query=" + URLEncoder.encode(promql, UTF_8)));
    assertThat(answer.path("status").asText())
        .as("%s gave %s", promql, answer)
        .isEqualTo("success");
    return answer
        .at("/data/result")
        .valueStream()
        .map(series -> Double.valueOf(series.at("/value/1").asText()))
        .filter(value -> !value.isNaN())
        .toList();
  }

  /** Returns the alerts of this name that have reached Alertmanager. */
  List<JsonNode> alerts(String name) throws IOException {
    return JSON.readTree(Http.get(alertmanagerPort, "/api/v2/alerts"))
        .valueStream()
        .filter(alert -> alert.at("/labels/alertname").asText().equals(name))
        .toList();
  }

  @Override
  public void close() {
    prometheus.close();
    alertmanager.close();
  }
}
