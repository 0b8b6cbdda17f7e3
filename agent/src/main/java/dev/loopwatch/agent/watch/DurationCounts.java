package dev.loopwatch.agent.watch;

import dev.loopwatch.export.Summary;
import org.HdrHistogram.Histogram;

/**
 * Counts durations on one thread for another to read.
 *
 * <p>HdrHistogram's own recorders pay two atomic writes a value to swap buffers. Here the counts
 * only ever grow, with plain writes, and the reader takes the difference from its last copy: a
 * count that it sees late falls into the next interval, and none is lost or taken twice. The
 * buckets are those of an HdrHistogram of microseconds at two digits, up to 71 minutes.
 */
final class DurationCounts {
  private static final int PRECISE_BITS = 8;
  private static final int BUCKETS_PER_DOUBLING = 1 << (PRECISE_BITS - 1);
  private static final long MAX_MICROS = (1L << 32) - 1;
  private static final int BUCKETS = indexOf(MAX_MICROS) + 1;

  // Written by the loop. They may overflow: the differences stay right.
  private final int[] counts = new int[BUCKETS];
  private int total;

  // Written by the reader.
  private final int[] taken = new int[BUCKETS];
  private int totalTaken;

  void record(long nanos) {
    counts[indexOf(Math.min((nanos + 500) / 1000, MAX_MICROS))]++;
    total++;
  }

  /** Returns what was recorded since the last call. It overwrites {@code scratch}. */
  Summary take(Histogram scratch) {
    if (total == totalTaken) {
      return Summary.EMPTY;
    }
    scratch.reset();
    for (int index = 0; index < BUCKETS; index++) {
      int fresh = counts[index] - taken[index];
      if (fresh != 0) {
        taken[index] += fresh;
        totalTaken += fresh;
        scratch.recordValueWithCount(microsOf(index), Integer.toUnsignedLong(fresh));
      }
    }
    return Summary.of(scratch);
  }

  private static int indexOf(long micros) {
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(micros) - PRECISE_BITS);
    return shift * BUCKETS_PER_DOUBLING + (int) (micros >> shift);
  }

  private static long microsOf(int index) {
    int shift = Math.max(0, index / BUCKETS_PER_DOUBLING - 1);
    return (long) (index - shift * BUCKETS_PER_DOUBLING) << shift;
  }
}
