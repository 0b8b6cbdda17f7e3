package dev.loopwatch.loop;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class ErrorsTest {
  private final RuntimeException boom = new IllegalStateException("boom");

  private void explode() {
    throw boom;
  }

  @Test
  void withNoHandlerAnExceptionEndsTheLoopAndNothingElseRuns() {
    List<String> ran = new ArrayList<>();

    assertThatThrownBy(
            () ->
                Loops.trace(
                    (loop, log) -> {
                      loop.setImmediate(
                          () -> {
                            loop.nextTick(() -> ran.add("tick"));
                            loop.keepAlive().close(() -> ran.add("close"));
                            explode();
                          });
                      loop.setImmediate(() -> ran.add("immediate"));
                      loop.setTimeout(ofHours(1), () -> ran.add("timer"));
                    }))
        .isSameAs(boom);
    assertThat(ran).isEmpty();
  }

  @Test
  void withAHandlerTheLoopGoesOnAndAThrowingIntervalRepeats() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              loop.onUncaughtException(error -> log.add(error.getMessage()));
              loop.nextTick(this::explode);
              loop.nextTick(() -> log.add("tick"));
              Loops.repeat(loop, ofMillis(1), 3, this::explode);
            });

    assertThat(trace).containsExactly("boom", "tick", "boom", "boom", "boom");
  }

  @Test
  void aHandlerThatThrowsEndsTheLoopAndKeepsTheFirstError() {
    assertThatThrownBy(
            () ->
                Loops.trace(
                    (loop, log) -> {
                      loop.onUncaughtException(
                          error -> {
                            throw new IllegalArgumentException("handler");
                          });
                      explode();
                    }))
        .hasMessage("handler")
        .hasSuppressedException(boom);
  }

  @Test
  void aRejectionMayFindItsHandlerUntilBothQueuesAreEmpty() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              loop.onUnhandledRejection(error -> log.add("unhandled " + error.getMessage()));
              Promise<String> inTime = Promise.rejected(loop, new IOException("a"));
              Promise<String> late = Promise.rejected(loop, new IOException("b"));
              loop.queueMicrotask(
                  () -> loop.nextTick(() -> inTime.onError(error -> log.add("caught a"))));
              loop.setImmediate(() -> late.onError(error -> log.add("caught b")));
            });

    assertThat(trace).containsExactly("caught a", "unhandled b", "caught b");
  }

  @Test
  void aRejectionIsReportedOnceAtTheEndOfItsChainAndCountsAsUncaught() {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              loop.onUncaughtException(error -> log.add(error.getMessage()));
              Promise.<String>rejected(loop, boom)
                  .then(String::length)
                  .thenAccept(length -> log.add("value"));
            });

    assertThat(trace).containsExactly("boom");
  }

  @Test
  void aCheckedRejectionLeavesRunInsideACompletionException() {
    IOException reason = new IOException();

    assertThatThrownBy(() -> Loops.trace((loop, log) -> Promise.rejected(loop, reason)))
        .isInstanceOf(CompletionException.class)
        .cause()
        .isSameAs(reason);
  }
}
