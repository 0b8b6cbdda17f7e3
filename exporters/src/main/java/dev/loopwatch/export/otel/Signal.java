package dev.loopwatch.export.otel;

import dev.loopwatch.export.Event;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Metrics or log events on their way to an OTLP receiver. One thread calls it, and no call blocks.
 */
sealed interface Signal permits MetricSignal, LogSignal {
  void add(Event event);

  /** Takes note of a request that has ended, and starts the next if it is due. */
  void advance();

  /**
   * Sends all that is left without waiting for a request under way, and returns those in flight.
   */
  List<Request> flush();

  Channel channel();

  /** A request in flight, with the number of items that are lost if it fails. */
  record Request(CompletableFuture<Outcome> outcome, int items) {
    /** Returns how it ended, taking one that has not as unanswered. */
    Outcome outcomeNow() {
      return outcome.getNow(Outcome.UNANSWERED);
    }
  }
}
