package dev.loopwatch.core.event;

import java.util.Arrays;
import org.HdrHistogram.AbstractHistogram;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/**
 * An immutable distribution of durations: the occupied buckets of an HdrHistogram of microseconds.
 * Keeping only those makes an idle loop's interval a hundred bytes, not a histogram's kilobytes.
 */
public final class Summary {
  /** Significant digits of every histogram: a value is at most 1% from its bucket's bound. */
  public static final int DIGITS = 2;

  public static final Summary EMPTY = new Summary(new long[0], new long[0], 0);

  /** By their count. Idle loops have no others, and so make next to no garbage. */
  private static final @Nullable Summary[] ZEROS = new Summary[1024];

  /** The highest value of each bucket, ascending. */
  private final long[] micros;

  private final long[] counts;
  private final long count;
  private final long maxMicros;

  /** Receives one bucket: how many durations were about so long. */
  @FunctionalInterface
  public interface BucketConsumer {
    void accept(long micros, long count);
  }

  /** Gathers buckets, in as much memory as there are of them. */
  public static final class Builder {
    private long[] micros = EMPTY.micros;
    private long[] counts = EMPTY.counts;
    private int size;

    /** Adds to a bucket, which is given by its highest value. Ascending order is quickest. */
    public Builder add(long highestMicros, long count) {
      boolean isLast = size == 0 || micros[size - 1] < highestMicros;
      int found = isLast ? ~size : Arrays.binarySearch(micros, 0, size, highestMicros);
      if (found >= 0) {
        counts[found] += count;
      } else if (count > 0) {
        insert(~found, highestMicros, count);
      }
      return this;
    }

    private void insert(int at, long highestMicros, long count) {
      if (size == counts.length) {
        micros = Arrays.copyOf(micros, 2 * size + 4);
        counts = Arrays.copyOf(counts, micros.length);
      }
      System.arraycopy(micros, at, micros, at + 1, size - at);
      System.arraycopy(counts, at, counts, at + 1, size - at);
      micros[at] = highestMicros;
      counts[at] = count;
      size++;
    }

    public Summary build() {
      return size == 0
          ? EMPTY
          : ofBuckets(Arrays.copyOf(micros, size), Arrays.copyOf(counts, size));
    }
  }

  private Summary(long[] micros, long[] counts, long maxMicros) {
    this(micros, counts, total(counts), maxMicros);
  }

  private Summary(long[] micros, long[] counts, long count, long maxMicros) {
    this.micros = micros;
    this.counts = counts;
    this.count = count;
    this.maxMicros = maxMicros;
  }

  private static long total(long[] counts) {
    long total = 0;
    for (long count : counts) {
      total += count;
    }
    return total;
  }

  /** Summarises a histogram of microseconds. */
  public static Summary of(AbstractHistogram histogram) {
    Builder summary = new Builder();
    for (HistogramIterationValue bucket : histogram.recordedValues()) {
      summary.add(bucket.getValueIteratedTo(), bucket.getCountAtValueIteratedTo());
    }
    return summary.build();
  }

  /** Summarises buckets, each given by its highest value, ascending. It keeps the arrays. */
  public static Summary ofBuckets(long[] micros, long[] counts) {
    return micros.length == 0 ? EMPTY : new Summary(micros, counts, micros[micros.length - 1]);
  }

  /** Summarises {@code count} durations of zero. */
  public static Summary ofZeros(long count) {
    if (count == 0) {
      return EMPTY;
    }
    int slot = (int) (count % ZEROS.length);
    Summary zeros = ZEROS[slot];
    if (zeros == null || zeros.count != count) {
      zeros = new Summary(new long[] {0}, new long[] {count}, 0);
      ZEROS[slot] = zeros;
    }
    return zeros;
  }

  /** Returns this summary with a maximum that is known exactly. No other figure exceeds it. */
  public Summary withMaxMicros(long exactMax) {
    return exactMax == maxMicros ? this : new Summary(micros, counts, count, exactMax);
  }

  /** Returns the summary of this one's durations and {@code other}'s. Nothing is lost. */
  public Summary plus(Summary other) {
    long max = Math.max(maxMicros, other.maxMicros);
    if (count == 0 || other.count == 0) {
      return (count == 0 ? other : this).withMaxMicros(max);
    }
    if (micros[micros.length - 1] == 0 && other.micros[other.micros.length - 1] == 0) {
      return ofZeros(count + other.count).withMaxMicros(max);
    }
    long[] mergedMicros = new long[micros.length + other.micros.length];
    long[] mergedCounts = new long[mergedMicros.length];
    int size = 0;
    for (int mine = 0, theirs = 0; mine < micros.length || theirs < other.micros.length; size++) {
      long next = Math.min(microsAt(mine), other.microsAt(theirs));
      mergedMicros[size] = next;
      if (mine < micros.length && micros[mine] == next) {
        mergedCounts[size] += counts[mine++];
      }
      if (theirs < other.micros.length && other.micros[theirs] == next) {
        mergedCounts[size] += other.counts[theirs++];
      }
    }
    return new Summary(Arrays.copyOf(mergedMicros, size), Arrays.copyOf(mergedCounts, size), max);
  }

  public long count() {
    return count;
  }

  public int buckets() {
    return micros.length;
  }

  public double minMs() {
    return count == 0 ? 0 : valueAt(0) / 1000.0;
  }

  public double maxMs() {
    return maxMicros / 1000.0;
  }

  public double sumMs() {
    double sum = 0;
    for (int i = 0; i < micros.length; i++) {
      sum += (double) valueAt(i) * counts[i];
    }
    return sum / 1000;
  }

  public double meanMs() {
    return count == 0 ? 0 : sumMs() / count;
  }

  public double stddevMs() {
    double mean = meanMs();
    double squares = 0;
    for (int i = 0; i < micros.length; i++) {
      squares += Math.pow(valueAt(i) / 1000.0 - mean, 2) * counts[i];
    }
    return count == 0 ? 0 : Math.sqrt(squares / count);
  }

  /** Returns the duration that {@code percent} of all are within, as HdrHistogram would. */
  public double percentileMs(double percent) {
    // Without nextDown, a rounding error could make 99% of 100 samples ask for the 100th.
    long rank = Math.max(1, (long) Math.ceil(Math.nextDown(percent) * count / 100));
    for (int i = 0; i < micros.length; i++) {
      rank -= counts[i];
      if (rank <= 0) {
        return valueAt(i) / 1000.0;
      }
    }
    return 0;
  }

  /** Visits the occupied buckets, shortest first. */
  public void forEachBucket(BucketConsumer consumer) {
    for (int i = 0; i < micros.length; i++) {
      consumer.accept(valueAt(i), counts[i]);
    }
  }

  /** Returns a new histogram of microseconds that holds these durations. */
  public Histogram toHistogram() {
    Histogram histogram = new Histogram(DIGITS);
    for (int i = 0; i < micros.length; i++) {
      histogram.recordValueWithCount(micros[i], counts[i]);
    }
    return histogram;
  }

  private long valueAt(int bucket) {
    return Math.min(micros[bucket], maxMicros);
  }

  private long microsAt(int bucket) {
    return bucket < micros.length ? micros[bucket] : Long.MAX_VALUE;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Summary that
        && maxMicros == that.maxMicros
        && Arrays.equals(micros, that.micros)
        && Arrays.equals(counts, that.counts);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(micros) + Arrays.hashCode(counts);
  }

  @Override
  public String toString() {
    return count + " durations, p99 " + percentileMs(99) + " ms, max " + maxMs() + " ms";
  }
}
