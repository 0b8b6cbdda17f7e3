package dev.loopwatch.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class PromiseTest {
  @Test
  void aRejectionSkipsToTheNextStepThatHandlesIt() {
    List<String> trace =
        Loops.trace(
            (loop, log) ->
                Promise.resolved(loop, "x")
                    .then(Integer::parseInt)
                    .then(n -> n + 1)
                    .always(() -> log.add("always"))
                    .recoverCompose(error -> Promise.rejected(loop, new IOException("again")))
                    .recover(error -> error.getMessage().length())
                    .recover(error -> -1)
                    .recoverCompose(error -> Promise.resolved(loop, -2))
                    .thenCompose(n -> loop.pool().submit(() -> n * 2))
                    .thenAccept(n -> log.add("got " + n))
                    .onError(error -> log.add("error")));

    assertThat(trace).containsExactly("always", "got 10");
  }

  @Test
  void onlyTheFirstSettlementCountsAndStepsNeverRunInsideIt() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              Deferred<String> deferred = Promise.deferred(loop);
              deferred.promise().thenAccept(log::add);
              log.add(
                  deferred.resolve("first")
                      + " "
                      + deferred.resolve("second")
                      + " "
                      + deferred.reject(new IOException()));
            });

    assertThat(trace).containsExactly("true false false", "first");
  }

  @Test
  void allKeepsTheOrderGivenAndRaceTakesTheFirst() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              Deferred<String> slow = Promise.deferred(loop);
              List<Promise<String>> both = List.of(slow.promise(), Promise.resolved(loop, null));
              Promise.all(loop, both).thenAccept(values -> log.add("all " + values));
              Promise.race(loop, both).thenAccept(value -> log.add("race " + value));
              Promise.all(loop, List.of()).thenAccept(values -> log.add("none " + values));
              Promise.all(
                      loop,
                      List.of(
                          slow.promise(),
                          Promise.<String>rejected(loop, new IOException("failed"))))
                  .onError(error -> log.add(error.getMessage()));
              loop.setImmediate(() -> slow.resolve("slow"));
            });

    assertThat(trace).containsExactly("none []", "race null", "failed", "all [slow, null]");
  }

  @Test
  void aStageKeepsTheLoopAliveAndItsErrorIsUnwrapped() {
    Executor later = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              Promise.from(loop, CompletableFuture.supplyAsync(() -> "value", later))
                  .thenAccept(value -> log.add(value + " " + loop.inLoop()));
              Promise.from(loop, CompletableFuture.supplyAsync(() -> Integer.parseInt("x"), later))
                  .onError(error -> log.add(error.getClass().getSimpleName()));
            });

    assertThat(trace).containsExactlyInAnyOrder("value true", "NumberFormatException");
  }

  @Test
  void aPromiseBecomesAStageWithTheSameOutcome() {
    List<CompletableFuture<String>> stages = new ArrayList<>();
    Loops.trace(
        (loop, log) -> {
          stages.add(loop.pool().submit(() -> "value").toCompletionStage().toCompletableFuture());
          stages.add(
              Promise.<String>rejected(loop, new IOException())
                  .toCompletionStage()
                  .toCompletableFuture());
        });

    assertThat(stages.get(0)).isCompletedWithValue("value");
    assertThatThrownBy(stages.get(1)::join).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void aStepThatReturnsNullOrItsOwnPromiseRejects() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              Promise.resolved(loop, 1)
                  .thenCompose(n -> null)
                  .onError(error -> log.add(error.getMessage()));
              AtomicReference<Promise<String>> self = new AtomicReference<>();
              self.set(Promise.resolved(loop, 1).thenCompose(n -> self.get()));
              self.get().onError(error -> log.add(error.getMessage()));
            });

    assertThat(trace)
        .containsExactly(
            "The step returned null instead of a promise", "A promise can't wait for itself");
  }

  @Test
  void aLongChainNeedsNoStack() {
    assertThat(Loops.trace((loop, log) -> countDown(loop, 100_000).thenAccept(log::add)))
        .containsExactly("done");
  }

  private static Promise<String> countDown(EventLoop loop, int left) {
    return left == 0
        ? Promise.resolved(loop, "done")
        : Promise.resolved(loop, left - 1).thenCompose(n -> countDown(loop, n));
  }
}
