package dev.loopwatch.loop;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadsTest {
  @Test
  void aCallFromAnotherThreadFailsAtOnceAndNamesBothThreads() throws Exception {
    EventLoop loop = EventLoop.builder().name("api").build();
    assertThatThrownBy(() -> loop.nextTick(() -> {})).hasMessageContaining("not running yet");
    CompletableFuture<List<Runnable>> calls = new CompletableFuture<>();
    CompletableFuture<Void> ended =
        loop.start(
            own -> {
              Timer timer = own.setTimeout(ofHours(1), () -> {});
              Deferred<String> deferred = Promise.deferred(own);
              TcpServer server = TcpServer.listen(own, 0, socket -> {});
              TcpSocket socket = TcpSocket.connect(own, server.address());
              calls.complete(
                  List.of(
                      timer::cancel,
                      timer::unref,
                      server::close,
                      socket::end,
                      socket::pause,
                      () -> socket.write("x"),
                      () -> deferred.resolve("x"),
                      () -> deferred.promise().then(x -> x),
                      () -> own.setImmediate(() -> {}),
                      () -> own.pool().submit(() -> 1),
                      () -> UdpSocket.bind(own, 0)));
            });

    for (Runnable call : calls.get(30, TimeUnit.SECONDS)) {
      assertThatThrownBy(call::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContainingAll(Thread.currentThread().getName(), "\"api\"", "loop.execute");
    }

    loop.stop();
    assertThat(ended).succeedsWithin(Loops.PATIENCE);
    assertThatThrownBy(() -> loop.nextTick(() -> {})).hasMessageContaining("has ended");
    assertThatThrownBy(() -> loop.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
    assertThatThrownBy(() -> loop.run(again -> {})).hasMessageContaining("only once");
  }

  @Test
  void tasksFromSeveralThreadsAllRunEachInItsOrder() {
    int each = 20_000;
    int[] counts = new int[3];
    Loops.trace(
        (loop, log) -> {
          for (int i = 0; i < counts.length; i++) {
            int sender = i;
            loop.pool()
                .submit(
                    () -> {
                      IntStream.range(0, each)
                          .forEach(
                              n -> loop.execute(() -> assertThat(counts[sender]++).isEqualTo(n)));
                      return null;
                    });
          }
        });

    assertThat(counts).containsOnly(each);
  }

  @Test
  void noWakeUpIsLostWhetherTheLoopParksOrSelects() throws Exception {
    for (boolean socket : List.of(false, true)) {
      EventLoop loop = EventLoop.create();
      CompletableFuture<Void> ended =
          loop.start(
              own -> (socket ? TcpServer.listen(own, 0, TcpSocket::close) : own.keepAlive()).ref());
      for (int i = 0; i < 1000; i++) {
        assertThat(CompletableFuture.supplyAsync(loop::inLoop, loop).get(30, TimeUnit.SECONDS))
            .isTrue();
      }
      loop.stop();
      assertThat(ended).succeedsWithin(Loops.PATIENCE);
    }
  }

  @Test
  void aTaskThatWasAcceptedRunsEvenAsTheLoopEnds() {
    for (int round = 0; round < 100; round++) {
      EventLoop loop = EventLoop.create();
      AtomicInteger ran = new AtomicInteger();
      CompletableFuture<Void> ended = loop.start(own -> {});
      int accepted = 0;
      try {
        for (; accepted < 1000; accepted++) {
          loop.execute(ran::incrementAndGet);
        }
      } catch (RejectedExecutionException expected) {
        // The loop ended first.
      }
      assertThat(ended).succeedsWithin(Loops.PATIENCE);
      assertThat(ran).hasValue(accepted);
    }
  }

  @Test
  void aTaskThatResubmitsItselfDoesNotStarveTimers() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  forever(loop::execute);
                  loop.setTimeout(
                      ofMillis(5),
                      () -> {
                        log.add("timer");
                        loop.stop();
                      });
                }))
        .containsExactly("timer");
  }

  @Test
  void stopEndsAnEndlessRecursionOfTicks() {
    EventLoop loop = EventLoop.create();
    AtomicBoolean deep = new AtomicBoolean();
    CompletableFuture<Void> ended =
        loop.start(
            own ->
                forever(
                    tick -> {
                      deep.set(own.tickDepth() > 10_000);
                      own.nextTick(tick);
                    }));
    await().untilTrue(deep);

    loop.stop();

    assertThat(ended).succeedsWithin(Loops.PATIENCE);
  }

  @Test
  void stopClosesEveryHandleAndThread() throws Exception {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    AtomicReference<InetSocketAddress> address = new AtomicReference<>();
    AtomicReference<CompletionStage<Object>> stage = new AtomicReference<>();
    Callable<Boolean> stuck =
        () -> threads.add(Thread.currentThread()) && new CountDownLatch(1).await(1, TimeUnit.HOURS);
    Loops.trace(
        (loop, log) -> {
          address.set(TcpServer.listen(loop, 0, socket -> {}).address());
          stage.set(Promise.deferred(loop).promise().toCompletionStage());
          loop.pool().submit(stuck);
          WorkerLoopPool.start(loop, 1).submit(stuck);
          Worker.start(
              loop,
              "child",
              (child, port) -> {
                threads.add(Thread.currentThread());
                child.keepAlive();
              });
          Loops.when(loop, () -> threads.size() == 3, loop::stop);
        });

    await().until(() -> threads.stream().noneMatch(Thread::isAlive));
    assertThat(stage.get().toCompletableFuture()).isCancelled();
    try (ServerSocket again = new ServerSocket()) {
      again.bind(address.get());
    }
  }

  @Test
  void anInterruptEndsTheLoopAndStaysSet() {
    AtomicBoolean stillSet = new AtomicBoolean();
    CountDownLatch waiting = new CountDownLatch(1);
    Thread thread =
        new Thread(
            () -> {
              EventLoop.create()
                  .run(
                      loop -> {
                        TcpServer.listen(loop, 0, socket -> {});
                        loop.onPrepare(waiting::countDown);
                      });
              stillSet.set(Thread.currentThread().isInterrupted());
            });
    thread.start();
    await().until(() -> waiting.getCount() == 0);

    thread.interrupt();

    await().untilTrue(stillSet);
  }

  private static void forever(Consumer<Runnable> schedule) {
    schedule.accept(() -> forever(schedule));
  }
}
