package dev.loopwatch.benchmarks.cost;

import com.sun.net.httpserver.HttpServer;
import dev.loopwatch.harness.Programs;
import dev.loopwatch.harness.Recording;
import dev.loopwatch.harness.RunningServer;
import dev.loopwatch.harness.Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Runs a Vert.x server that keeps stalling, with every exporter on, and shows what it holds. */
final class Soak {
  private static final int MINUTES = Integer.getInteger("minutes", 20);
  private static final List<String> FAULTS =
      List.of("sleep:300", "regex:80", "cpu:80", "sleep:1200", "flood:80");

  private Soak() {}

  static void run() throws IOException, InterruptedException {
    AtomicLong posts = new AtomicLong();
    HttpServer receiver =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            posts.incrementAndGet();
            exchange.sendResponseHeaders(200, -1);
          }
        });
    receiver.start();
    String url = "http://127.0.0.1:" + receiver.getAddress().getPort();
    int metricsPort = Programs.freePort();
    Path directory = Files.createTempDirectory("soak");
    Recording recording = Recording.in(directory);
    try (RunningServer server =
        Server.VERTX_5.start(
            fork ->
                fork.flags("-D" + Server.LOOPS + "=4")
                    .agent(
                        recording.option(),
                        "record.max=1MB",
                        "record.keep=2",
                        "prometheus=" + metricsPort,
                        "webhook=" + url + "/hook",
                        "otel.exporter.otlp.endpoint=" + url,
                        "otel.metric.export.interval=5000"))) {
      Proc process = new Proc(server.pid());
      for (int minute = 1; minute <= MINUTES; minute++) {
        stallForAMinute(server, URI.create("http://127.0.0.1:" + metricsPort + "/metrics"));
        System.out.printf(
            "minute %2d: live heap %d KB, %d threads, %d descriptors, %d posts received%n",
            minute,
            process.liveHeapKilobytes(),
            process.threads(),
            process.descriptors(),
            posts.get());
      }
      server.process().stop();
      System.out.println(recording.awaitStop() + ", the last line in " + directory);
    } finally {
      receiver.stop(0);
    }
  }

  /** The last third is quiet, so that alerts resolve and fire again. */
  private static void stallForAMinute(RunningServer server, URI metrics)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    for (int turn = 0; System.nanoTime() - start < 60e9; turn++) {
      if (System.nanoTime() - start < 40e9) {
        server.run(FAULTS.get(turn % FAULTS.size()));
        server.work("sleep:20").join();
      }
      try (InputStream page = metrics.toURL().openStream()) {
        page.transferTo(OutputStream.nullOutputStream());
      }
      Thread.sleep(500);
    }
  }
}
