package dev.loopwatch.demo;

import dev.loopwatch.demo.scenario.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/**
 * Sends requests on a schedule, as independent users would, and times each from when it was due. A
 * client that waited for each answer before sending the next would hardly notice a stall.
 */
final class Client {
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int REHEARSALS = 5;
  private static final String ROW = "  %-10s %8s %6s %8s %8s %8s%n";

  /** One kind of request, and how it has fared. */
  private static final class Flow {
    final Traffic traffic;
    final Histogram millis = new ConcurrentHistogram(3);
    final AtomicLong failed = new AtomicLong();
    long dueNanos;

    Flow(Traffic traffic) {
      this.traffic = traffic;
    }
  }

  private final String url;
  private final List<Flow> flows = new ArrayList<>();

  Client(String url, List<Traffic> traffic) {
    this.url = url;
    traffic.forEach(kind -> flows.add(new Flow(kind)));
  }

  /** Takes each route a few times, one by one and with no parameters, which does no harm. */
  void rehearse() throws IOException {
    for (int i = 0; i < REHEARSALS; i++) {
      for (Flow flow : flows) {
        send(flow.traffic.path(), new byte[0]);
      }
    }
  }

  /** Sends the load, prints what it felt like, and returns whether every request succeeded. */
  boolean drive(Duration duration) throws InterruptedException {
    ExecutorService users = Executors.newCachedThreadPool();
    long start = System.nanoTime();
    for (Flow flow = next(); flow.dueNanos < duration.toNanos(); flow = next()) {
      Flow sending = flow;
      long due = start + flow.dueNanos;
      TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
      for (int i = 0; i < flow.traffic.burst(); i++) {
        users.execute(() -> time(sending, due));
      }
      flow.dueNanos += flow.traffic.period().toNanos();
    }
    users.shutdown();
    boolean ended = users.awaitTermination(2L * TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    System.out.print(table());
    return ended && flows.stream().allMatch(flow -> flow.failed.get() == 0);
  }

  private Flow next() {
    Flow first = flows.get(0);
    for (Flow flow : flows) {
      first = flow.dueNanos < first.dueNanos ? flow : first;
    }
    return first;
  }

  private void time(Flow flow, long due) {
    try {
      send(flow.traffic.target(), flow.traffic.body());
    } catch (IOException failure) {
      if (flow.failed.getAndIncrement() == 0) {
        System.err.println(flow.traffic.path() + " failed: " + failure);
      }
    }
    flow.millis.recordValue(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - due));
  }

  private void send(String target, byte[] body) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) URI.create(url + target).toURL().openConnection(Proxy.NO_PROXY);
    http.setConnectTimeout(TIMEOUT_MILLIS);
    http.setReadTimeout(TIMEOUT_MILLIS);
    if (body.length > 0) {
      http.setDoOutput(true);
      http.setFixedLengthStreamingMode(body.length);
      try (OutputStream out = http.getOutputStream()) {
        out.write(body);
      }
    }
    try (InputStream answer = http.getInputStream()) {
      answer.transferTo(OutputStream.nullOutputStream());
    }
  }

  private String table() {
    StringBuilder table = new StringBuilder("What the client felt:").append(System.lineSeparator());
    table.append(ROW.formatted("path", "requests", "failed", "p50", "p99", "max"));
    for (Flow flow : flows) {
      table.append(
          String.format(
              Locale.ROOT,
              ROW,
              flow.traffic.path(),
              flow.millis.getTotalCount(),
              flow.failed.get(),
              flow.millis.getValueAtPercentile(50) + " ms",
              flow.millis.getValueAtPercentile(99) + " ms",
              flow.millis.getMaxValue() + " ms"));
    }
    return table.toString();
  }
}
