package dev.loopwatch.loop;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
  @Test
  void messagesArriveInOrderEvenBeforeThereIsAListenerAndAllBeforeTheExit() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              Worker<Integer, String> worker =
                  Worker.start(
                      loop,
                      "squares",
                      (child, port) ->
                          child.setTimeout(
                              ofMillis(5),
                              () ->
                                  port.onMessage(
                                      n -> {
                                        port.post(Thread.currentThread().getName() + " " + n * n);
                                        if (n == 3) {
                                          port.close();
                                        }
                                      })));
              IntStream.rangeClosed(1, 4).forEach(worker::post);
              worker.onMessage(log::add).exited().thenAccept(none -> log.add("exit"));
            });

    assertThat(trace).containsExactly("squares 1", "squares 4", "squares 9", "exit");
  }

  @Test
  void closingAWorkerStopsItsLoop() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  Worker<String, String> worker =
                      Worker.start(loop, "echo", (child, port) -> port.onMessage(port::post));
                  worker.onMessage(message -> worker.close()).post("hello");
                  worker.exited().thenAccept(none -> log.add("exit"));
                }))
        .containsExactly("exit");
  }

  @Test
  void theErrorThatEndsAWorkerRejectsItsExit() {
    assertThat(
            Loops.trace(
                (loop, log) ->
                    Worker.start(
                            loop,
                            "faulty",
                            (child, port) -> {
                              throw new IllegalStateException("boom");
                            })
                        .exited()
                        .onError(error -> log.add(error.getMessage()))))
        .containsExactly("boom");
  }

  @Test
  void anUnreferencedWorkerDoesNotKeepItsParentAlive() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  Worker<String, String> worker =
                      Worker.start(loop, "spare", (child, port) -> child.keepAlive());
                  worker.exited().thenAccept(none -> log.add("exit"));
                  worker.unref();
                }))
        .isEmpty();
  }

  @Test
  void aWorkerSharesItsParentsPoolThreadsAndLeavesThemRunning() {
    assertThat(
            Loops.trace(
                EventLoop.builder().poolSize(1),
                (loop, log) -> {
                  Callable<Thread> thread = Thread::currentThread;
                  Worker<String, Thread> worker =
                      Worker.start(
                          loop,
                          "child",
                          (child, port) -> child.pool().submit(thread).thenAccept(port::post));
                  worker.onMessage(
                      childs ->
                          worker
                              .exited()
                              .thenCompose(none -> loop.pool().submit(thread))
                              .thenAccept(
                                  own -> log.add(own.getName() + " " + own.equals(childs))));
                }))
        .containsExactly("loop-pool-0 true");
  }

  @Test
  void aBusyWorkerLoopHoldsUpNoJobThatAnotherCanTake() {
    CountDownLatch others = new CountDownLatch(20);
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              WorkerLoopPool workers = WorkerLoopPool.start(loop, 2);
              workers
                  .submit(() -> others.await(1, TimeUnit.MINUTES))
                  .thenAccept(all -> log.add("all " + all));
              for (int i = 0; i < 20; i++) {
                workers.submit(
                    () -> {
                      assertThat(Thread.currentThread()).isInstanceOf(PoolThread.class);
                      assertThat(EventLoop.current()).isNotSameAs(loop);
                      others.countDown();
                      return null;
                    });
              }
            });

    assertThat(trace).containsExactly("all true");
  }

  @Test
  void aJobCanUseItsWorkersLoopAndErrorsThereReachTheOwner() {
    assertThat(
            Loops.trace(
                (loop, log) -> {
                  Handle waiting = loop.keepAlive();
                  loop.onUncaughtException(
                      error -> waiting.close(() -> log.add(error.getMessage())));
                  WorkerLoopPool.start(loop, 1)
                      .submit(
                          () ->
                              EventLoop.current()
                                  .setTimeout(
                                      ofMillis(1),
                                      () -> {
                                        throw new IllegalStateException("boom");
                                      }));
                }))
        .containsExactly("boom");
  }

  @Test
  void closingThePoolRejectsWaitingJobsAndLetsTheRunningOneFinish() {
    CountDownLatch gate = new CountDownLatch(1);
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              WorkerLoopPool workers = WorkerLoopPool.start(loop, 1);
              workers
                  .submit(() -> gate.await(1, TimeUnit.MINUTES))
                  .thenAccept(opened -> log.add("finished"));
              workers
                  .submit(() -> log.add("ran"))
                  .onError(error -> log.add(error.getClass().getSimpleName()));
              Loops.when(
                  loop,
                  () -> workers.queued() == 1,
                  () -> {
                    workers.close();
                    gate.countDown();
                    assertThatThrownBy(() -> workers.submit(() -> 1))
                        .isInstanceOf(RejectedExecutionException.class);
                  });
            });

    assertThat(trace).containsExactly("CancellationException", "finished");
  }
}
