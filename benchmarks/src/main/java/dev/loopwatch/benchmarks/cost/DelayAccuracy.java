package dev.loopwatch.benchmarks.cost;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Recording;
import dev.loopwatch.harness.RunningServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/**
 * The recorded delay beside what a client feels that sends every 5 ms, whatever the server does.
 */
final class DelayAccuracy {
  private static final long EVERY_MILLIS = 5;
  private static final long MILLI = 1_000_000;

  private DelayAccuracy() {}

  static void run() throws IOException, DataFormatException {
    compare(200, 1000, 10);
    compare(2000, 20_000, 20);
  }

  private static void compare(int blockMillis, int periodMillis, int seconds)
      throws IOException, DataFormatException {
    Path file = Files.createTempFile("delay", ".jsonl");
    Recording recording = new Recording(file);
    Histogram felt;
    Instant start;
    try (RunningServer server =
            RunningServer.start(Fork.main(NettyHello.class).agent(recording.option()));
        Client client = new Client(server.uri(), 1)) {
      client.load(3000);
      // The comparison begins with an interval, so that whole intervals cover the client's time.
      JsonNode first = recording.intervals().get(0);
      start = Instant.parse(first.path("start").asText()).plusSeconds(5);
      // A busy loop's intervals are not merged, so none reaches across the start.
      client.load(Duration.between(Instant.now(), start).toMillis());
      felt = send(client, blockMillis, periodMillis, seconds * 1000 / (int) EVERY_MILLIS);
      server.process().stop();
    }
    Histogram recorded = new Histogram(3);
    double recordedMax = 0;
    for (JsonNode interval : recording.intervals()) {
      if (Instant.parse(interval.path("start").asText()).isAfter(start.minusMillis(500))) {
        byte[] bytes =
            Base64.getDecoder().decode(interval.path("delay").path("histogram").asText());
        recorded.add(Histogram.decodeFromCompressedByteBuffer(ByteBuffer.wrap(bytes), 0));
        recordedMax = Math.max(recordedMax, interval.path("delay").path("maxMs").asDouble());
      }
    }
    Files.delete(file);
    System.out.printf(
        "a %d ms block every %d ms for %d s, as p50 / p90 / p99 / max in ms%n",
        blockMillis, periodMillis, seconds);
    print("client", felt, felt.getMaxValue() / 1000.0);
    print("recorded", recorded, recordedMax);
  }

  /** Returns the microseconds from when each request was due to its answer. */
  private static Histogram send(Client client, int blockMillis, int periodMillis, int count)
      throws IOException {
    long start = System.nanoTime();
    CompletableFuture<Void> sender =
        CompletableFuture.runAsync(
            () -> {
              try {
                for (int i = 0; i < count; i++) {
                  LockSupport.parkNanos(start + i * EVERY_MILLIS * MILLI - System.nanoTime());
                  boolean blocks = i * EVERY_MILLIS % periodMillis == periodMillis / 2;
                  client.send(Client.request(blocks ? NettyHello.BLOCK + blockMillis : "/"));
                }
              } catch (IOException failure) {
                throw new UncheckedIOException(failure);
              }
            });
    Histogram felt = new Histogram(3);
    while (felt.getTotalCount() < count) {
      for (int answers = client.receive(); answers > 0; answers--) {
        felt.recordValue(
            Math.max(0, System.nanoTime() - start - felt.getTotalCount() * EVERY_MILLIS * MILLI)
                / 1000);
      }
    }
    sender.join();
    return felt;
  }

  private static void print(String who, Histogram micros, double maxMillis) {
    System.out.printf(
        "  %-9s %.0f / %.0f / %.0f / %.0f, of %d samples%n",
        who,
        micros.getValueAtPercentile(50) / 1000.0,
        micros.getValueAtPercentile(90) / 1000.0,
        micros.getValueAtPercentile(99) / 1000.0,
        maxMillis,
        micros.getTotalCount());
  }
}
