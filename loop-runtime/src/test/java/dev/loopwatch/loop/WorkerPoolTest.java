package dev.loopwatch.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerPoolTest {
  private final CountDownLatch gate = new CountDownLatch(1);
  private final AtomicInteger held = new AtomicInteger();

  private boolean hold() throws InterruptedException {
    held.incrementAndGet();
    return gate.await(1, TimeUnit.MINUTES);
  }

  @Test
  void fourSlowJobsHoldUpAFileReadButNotTheLoop(@TempDir Path directory) {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              IntStream.range(0, 4).forEach(i -> loop.pool().submit(this::hold));
              loop.pool().stat(directory).thenAccept(attributes -> log.add("stat"));
              Loops.when(
                  loop,
                  () -> held.get() == 4,
                  () -> {
                    log.add("queued " + loop.pool().queued());
                    gate.countDown();
                  });
            });

    assertThat(trace).containsExactly("queued 1", "stat");
  }

  @Test
  void lookupsTakeHalfOfTheThreadsRoundedUpAndLeaveRoomForFiles(@TempDir Path directory) {
    Resolver slow = host -> hold() ? List.of(InetAddress.getLoopbackAddress()) : List.of();
    List<String> trace =
        Loops.trace(
            EventLoop.builder().poolSize(5).resolver(slow),
            (loop, log) -> {
              IntStream.range(0, 5)
                  .forEach(i -> loop.pool().lookup("a.test").thenAccept(found -> log.add("found")));
              Loops.when(
                  loop,
                  () -> held.get() >= 3,
                  () ->
                      loop.pool()
                          .stat(directory)
                          .thenAccept(
                              attributes -> {
                                log.add(held + " running, " + loop.pool().queued() + " queued");
                                gate.countDown();
                              }));
            });

    assertThat(trace)
        .containsExactly("3 running, 2 queued", "found", "found", "found", "found", "found");
  }

  @Test
  void onlyAQueuedJobCanBeCancelled() {
    List<String> trace =
        Loops.trace(
            EventLoop.builder().poolSize(1),
            (loop, log) -> {
              Job<Boolean> running = loop.pool().submit(this::hold);
              Job<Boolean> queued = loop.pool().submit(() -> log.add("ran"));
              queued.onError(error -> log.add(error.getMessage()));
              loop.pool().submit(() -> log.add("nobody listens")).cancel();
              Loops.when(
                  loop,
                  () -> held.get() == 1,
                  () -> {
                    log.add(running.cancel() + " " + queued.cancel() + " " + queued.cancel());
                    gate.countDown();
                  });
            });

    assertThat(trace).containsExactly("false true false", "The user job was cancelled");
  }

  @Test
  void jobsStartInOrderAndOneThatFailsOrInterruptsItselfHarmsNoOther() {
    List<String> trace =
        Loops.trace(
            EventLoop.builder().poolSize(1),
            (loop, log) -> {
              loop.pool()
                  .submit(
                      () -> {
                        Thread.currentThread().interrupt();
                        throw new StackOverflowError("first");
                      })
                  .onError(error -> log.add(error.getMessage()));
              loop.pool().submit("lookup", () -> "second").thenAccept(log::add);
              loop.pool().submit(() -> "interrupted " + Thread.interrupted()).thenAccept(log::add);
            });

    assertThat(trace).containsExactly("first", "second", "interrupted false");
  }

  @Test
  void aCompletionCallbackSetLateStillRuns() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  Job<String> job = loop.pool().submit(() -> "value");
                  job.thenAccept(value -> job.onCompletion((result, error) -> log.add(result)));
                }))
        .containsExactly("value");
  }

  @Test
  void filesAreWrittenListedReadAndDeleted(@TempDir Path directory) {
    Path file = directory.resolve("a b.txt");
    List<String> trace =
        Loops.trace(
            (loop, log) ->
                loop.pool()
                    .writeFile(file, "héllo".getBytes(UTF_8))
                    .thenCompose(written -> loop.pool().list(directory))
                    .thenCompose(files -> loop.pool().readFile(files.get(0)))
                    .thenAccept(bytes -> log.add(new String(bytes, UTF_8)))
                    .thenCompose(none -> loop.pool().delete(file))
                    .thenCompose(existed -> loop.pool().readFile(file))
                    .onError(error -> log.add(error.getClass().getSimpleName())));

    assertThat(trace).containsExactly("héllo", "NoSuchFileException");
  }

  @Test
  void pbkdf2GivesTheKeysOfRfc6070AndRfc7914() {
    byte[] salt = "salt".getBytes(UTF_8);
    List<String> keys =
        Loops.trace(
            (loop, log) ->
                Promise.all(
                        loop,
                        List.of(
                            loop.pool().pbkdf2("password".toCharArray(), salt, 2, 20, "sha-1"),
                            loop.pool().pbkdf2("passwd".toCharArray(), salt, 1, 8)))
                    .thenAccept(all -> all.forEach(key -> log.add(HexFormat.of().formatHex(key)))));

    assertThat(keys)
        .containsExactly("ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957", "55ac046e56e3089f");
  }

  @Test
  void gunzipUndoesGzipUpToItsLimit() {
    List<String> trace =
        Loops.trace(
            (loop, log) ->
                loop.pool()
                    .gzip(new byte[5000])
                    .thenCompose(
                        packed ->
                            loop.pool()
                                .gunzip(packed, 5000)
                                .thenAccept(bytes -> log.add(bytes.length + " bytes"))
                                .thenCompose(none -> loop.pool().gunzip(packed, 4999))
                                .onError(error -> log.add(error.getMessage()))));

    assertThat(trace)
        .containsExactly(
            "5000 bytes", "The gzip data expands to more than the limit of 4999 bytes");
  }

  @Test
  void eachJobHasItsKind(@TempDir Path directory) {
    List<String> kinds =
        Loops.trace(
            EventLoop.builder().resolver(host -> List.of()),
            (loop, log) -> {
              WorkerPool pool = loop.pool();
              Stream.of(
                      pool.stat(directory),
                      pool.lookup("a.test"),
                      pool.pbkdf2(new char[1], new byte[1], 1, 1),
                      pool.gzip(new byte[0]),
                      pool.submit(() -> 1),
                      WorkerLoopPool.start(loop, 1).submit(() -> 1))
                  .forEach(job -> log.add(job.onCompletion((result, error) -> {}).kind));
            });

    assertThat(kinds).containsExactly("file", "lookup", "crypto", "zlib", "user", "worker");
  }

  @Test
  void aBadPoolSizeIsNamed() {
    assertThat(Stream.of(null, "", " 8 ", "1024").map(LoopBuilder::parsePoolSize))
        .containsExactly(4, 4, 8, 1024);
    for (String bad : List.of("0", "-1", "1025", "four", "2.5", "99999999999")) {
      assertThatThrownBy(() -> LoopBuilder.parsePoolSize(bad))
          .hasMessageContainingAll("UV_THREADPOOL_SIZE", bad, "1 to 1024");
    }
  }
}
