package dev.loopwatch.export.report;

import dev.loopwatch.export.Summary;

/** The exact sum of many summaries. A merge copies both sides, so small ones are batched first. */
final class Sum {
  private static final int BATCH = 32;

  private Summary total = Summary.EMPTY;
  private Summary batch = Summary.EMPTY;
  private int batched;

  void add(Summary summary) {
    batch = batch.plus(summary);
    if (++batched == BATCH) {
      total = get();
      batch = Summary.EMPTY;
      batched = 0;
    }
  }

  Summary get() {
    return total.plus(batch);
  }
}
