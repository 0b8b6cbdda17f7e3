package dev.loopwatch.loop;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PhasesTest {
  @Test
  void anIterationRunsEveryPhaseInOrder() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              UdpSocket udp = UdpSocket.bind(loop, 0).onError(error -> log.add("pending"));
              udp.send(new byte[70_000], udp.address());
              Handle prepare = loop.onPrepare(() -> log.add("prepare"));
              Handle idle = loop.onIdle(() -> log.add("idle"));
              udp.close(() -> log.add("close"));
              loop.execute(() -> log.add("poll"));
              loop.setImmediate(
                  () -> {
                    log.add("check");
                    idle.close();
                    prepare.close();
                    loop.setTimeout(ofMillis(1), () -> log.add("timers"));
                    Loops.block(ofMillis(2));
                  });
            });

    assertThat(trace)
        .containsExactly("pending", "idle", "prepare", "poll", "check", "close", "timers");
  }

  @Test
  void ticksRunBetweenHooksAndAClosedHookIsSkippedAtOnce() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              List<Handle> hooks = new ArrayList<>();
              hooks.add(loop.onIdle(() -> loop.nextTick(() -> log.add("tick"))));
              hooks.add(
                  loop.onIdle(
                      () -> {
                        log.add("second");
                        hooks.forEach(Handle::close);
                      }));
              hooks.add(loop.onIdle(() -> log.add("third")));
            });

    assertThat(trace).containsExactly("tick", "second");
  }

  @Test
  void anIdleHookKeepsPollFromWaiting() {
    AtomicInteger runs = new AtomicInteger();
    Loops.trace(
        (loop, log) ->
            loop.onIdle(
                () -> {
                  if (runs.incrementAndGet() == 1000) {
                    loop.stop();
                  }
                }));

    assertThat(runs).hasValue(1000);
  }

  @Test
  void pollWaitsForTheNextTimerWithOrWithoutASocket() {
    for (boolean socket : List.of(false, true)) {
      List<String> iterations =
          Loops.trace(
              (loop, log) -> {
                if (socket) {
                  TcpServer.listen(loop, 0, TcpSocket::close).unref();
                }
                loop.onPrepare(() -> log.add("iteration")).unref();
                loop.setTimeout(ofMillis(100), () -> {});
              });

      assertThat(iterations).hasSizeBetween(1, 3);
    }
  }

  @Test
  void handlesTimersAndImmediatesTellWhetherTheyKeepTheLoopAlive() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              Handle handle = loop.keepAlive();
              Timer timer = loop.setTimeout(ofSeconds(1000), () -> {});
              Immediate immediate = loop.setImmediate(() -> {});
              log.add(handle.hasRef() + " " + timer.hasRef() + " " + immediate.hasRef());
              handle.unref();
              timer.unref();
              immediate.unref();
              log.add(handle.hasRef() + " " + timer.hasRef() + " " + immediate.hasRef());
            });

    assertThat(trace).containsExactly("true true true", "false false false");
  }

  @Test
  void anUnreferencedImmediateLetsPollWait() {
    AtomicLong waited = new AtomicLong();
    Loops.trace(
        (loop, log) ->
            loop.setImmediate(
                () -> {
                  AtomicLong start = new AtomicLong(System.nanoTime());
                  loop.setImmediate(() -> waited.set(System.nanoTime() - start.get())).unref();
                  Handle alive = loop.keepAlive();
                  CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, loop)
                      .execute(alive::close);
                }));

    assertThat(Duration.ofNanos(waited.get())).isGreaterThanOrEqualTo(ofMillis(50));
  }

  @Test
  void timersAreNeverEarlyAndTheirFractionsNeverMakePollWaitForEver() {
    List<String> early =
        Loops.trace(
            (loop, log) -> {
              TcpServer.listen(loop, 0, TcpSocket::close).unref();
              for (int micros = 0; micros < 20_000; micros += 137) {
                long due = System.nanoTime() + Math.max(1000, micros) * 1000L;
                loop.setTimeout(
                    Duration.ofNanos(micros * 1000L),
                    () -> {
                      if (System.nanoTime() - due < 0) {
                        log.add("early");
                      }
                    });
              }
            });

    assertThat(early).isEmpty();
  }

  @Test
  void extremeDelaysDoNotOverflow() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              loop.setTimeout(ofSeconds(Long.MAX_VALUE), () -> log.add("far")).unref();
              loop.setTimeout(ofSeconds(Long.MIN_VALUE), () -> log.add("negative"));
            });

    assertThat(trace).containsExactly("negative");
  }

  @Test
  void anIntervalCountsFromTheStartOfItsCallbackAndDoesNotCatchUp() {
    AtomicLong millis = new AtomicLong();
    List<String> starts =
        Loops.trace(
            EventLoop.builder().clock(() -> millis.get() * 1_000_000),
            (loop, log) -> {
              loop.onIdle(millis::incrementAndGet).unref();
              Loops.repeat(
                  loop,
                  ofMillis(10),
                  4,
                  () -> {
                    log.add("at " + millis);
                    millis.addAndGet(log.size() == 2 ? 45 : 3);
                  });
            });

    assertThat(starts).containsExactly("at 10", "at 20", "at 66", "at 76");
  }

  @Test
  void depthCountsGenerationsOfTicksAndMicrotasksNotTheirNumber() {
    List<String> depths =
        Loops.trace(
            (loop, log) -> {
              log.add("main " + loop.tickDepth());
              for (int i = 0; i < 1000; i++) {
                loop.nextTick(() -> assertThat(loop.tickDepth()).isOne());
              }
              loop.nextTick(
                  () ->
                      Promise.resolved(loop, 0)
                          .thenAccept(none -> log.add("step " + loop.tickDepth()))
                          .thenAccept(
                              none ->
                                  loop.nextTick(
                                      () -> {
                                        log.add("tick " + loop.tickDepth());
                                        loop.setImmediate(
                                            () -> log.add("check " + loop.tickDepth()));
                                      })));
            });

    assertThat(depths).containsExactly("main 0", "step 2", "tick 4", "check 0");
  }

  @Test
  void ticksKeepTheirOrderThroughLongChainsAndBursts() {
    AtomicInteger queued = new AtomicInteger();
    AtomicInteger ran = new AtomicInteger();
    Loops.trace((loop, log) -> queueTicks(loop, 1, queued, ran));

    assertThat(ran).hasValue(queued.get()).hasValueGreaterThanOrEqualTo(100_000);
  }

  /** The last tick of each batch queues the next batch, which is mostly of one. */
  private static void queueTicks(
      EventLoop loop, int batch, AtomicInteger queued, AtomicInteger ran) {
    for (int i = 0; i < batch; i++) {
      int number = queued.incrementAndGet();
      loop.nextTick(
          () -> {
            assertThat(ran.incrementAndGet()).isEqualTo(number);
            if (number == queued.get() && number < 100_000) {
              queueTicks(loop, number % 9973 == 0 ? number % 300 + 1 : 1, queued, ran);
            }
          });
    }
  }

  @Test
  void slicesYieldToPollWhenTheirTimeIsUp() {
    AtomicLong millis = new AtomicLong();
    List<String> trace =
        Loops.trace(
            EventLoop.builder().clock(() -> millis.get() * 1_000_000),
            (loop, log) -> {
              loop.onPrepare(() -> log.add("poll")).unref();
              loop.forEachInSlices(
                      List.of("a", "b", "c", "d"),
                      item -> {
                        log.add(item);
                        millis.addAndGet(2);
                      })
                  .thenAccept(none -> log.add("done"));
            });

    assertThat(trace).containsExactly("poll", "a", "b", "c", "poll", "d", "done");
  }

  @Test
  void anExceptionEndsTheSlicesAndRejects() {
    List<String> trace =
        Loops.trace(
            (loop, log) ->
                loop.forEachInSlices(
                        List.of("1", "x", "3"), item -> log.add("" + Integer.parseInt(item)))
                    .onError(error -> log.add(error.getClass().getSimpleName())));

    assertThat(trace).containsExactly("1", "NumberFormatException");
  }
}
