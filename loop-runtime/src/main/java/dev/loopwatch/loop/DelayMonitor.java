package dev.loopwatch.loop;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/**
 * How long work that arrived at a random instant would have waited for the loop, from {@link
 * EventLoop#monitorEventLoopDelay}.
 *
 * <p>At each step of the resolution, the sample is how long the loop has been away from poll. So an
 * idle loop reads 0, and a long block gives as many samples as it lasts. Any thread may use a
 * monitor, and sees a block that is still going on. It never keeps the loop alive. With no samples,
 * every figure is 0.
 */
public final class DelayMonitor {
  private static final long HIGHEST_MICROS = TimeUnit.HOURS.toMicros(1);
  private static final List<Double> USUAL_PERCENTILES =
      List.of(50.0, 75.0, 90.0, 99.0, 99.9, 100.0);

  final long resolution;
  private final Activity activity;
  private final Poller poller;

  // All guarded by the activity's lock.
  private final Histogram micros = new Histogram(HIGHEST_MICROS, 3);
  private long enabledAt;
  private long nextSample;
  private long maxNanos;
  private long exceeds;

  DelayMonitor(Activity activity, Poller poller, Duration resolution) {
    if (resolution.compareTo(Duration.ofMillis(1)) < 0) {
      throw new IllegalArgumentException("The resolution must be at least 1 ms, not " + resolution);
    }
    this.activity = activity;
    this.poller = poller;
    this.resolution = Timers.clampedNanos(resolution);
  }

  /** Starts sampling. Returns false if it was enabled already. */
  public boolean enable() {
    boolean changed = read(() -> activity.setEnabled(this, true));
    poller.wake(); // So that a wait with no timeout gets one.
    return changed;
  }

  /** Stops sampling, and keeps the figures. Returns false if it was disabled already. */
  public boolean disable() {
    return read(() -> activity.setEnabled(this, false));
  }

  /** Forgets the samples so far. */
  public void reset() {
    synchronized (activity) {
      activity.catchUp();
      micros.reset();
      maxNanos = 0;
      exceeds = 0;
    }
  }

  /** Returns the number of samples. */
  public long count() {
    return read(micros::getTotalCount);
  }

  /** Returns the smallest sample. */
  public Duration min() {
    return read(() -> duration(micros.getMinValue()));
  }

  /** Returns the longest time away from poll. This is exact, whatever the resolution. */
  public Duration max() {
    return read(() -> Duration.ofNanos(maxNanos));
  }

  /** Returns the mean of the samples. */
  public Duration mean() {
    return read(() -> duration(Math.round(micros.getMean())));
  }

  /** Returns the standard deviation of the samples. */
  public Duration stddev() {
    return read(() -> duration(Math.round(micros.getStdDeviation())));
  }

  /**
   * Returns the delay that {@code percent} of the samples don't exceed.
   *
   * @throws IllegalArgumentException unless {@code 0 < percent <= 100}
   */
  public Duration percentile(double percent) {
    if (!(percent > 0 && percent <= 100)) {
      throw new IllegalArgumentException(
          "A percentile must be above 0 and at most 100, not " + percent);
    }
    return read(() -> valueAt(percent));
  }

  /** Returns the percentiles 50, 75, 90, 99, 99.9 and 100, all of the same instant. */
  public SortedMap<Double, Duration> percentiles() {
    return read(
        () -> {
          SortedMap<Double, Duration> all = new TreeMap<>();
          USUAL_PERCENTILES.forEach(percent -> all.put(percent, valueAt(percent)));
          return Collections.unmodifiableSortedMap(all);
        });
  }

  /** Returns the number of samples above one hour, which are recorded as one hour. */
  public long exceeds() {
    return read(() -> exceeds);
  }

  private Duration valueAt(double percent) {
    return percent == 100
        ? Duration.ofNanos(maxNanos)
        : duration(micros.getValueAtPercentile(percent));
  }

  /** The histogram rounds up, which must not lift a figure above the exact maximum. */
  private Duration duration(long microseconds) {
    return Duration.ofNanos(Math.min(TimeUnit.MICROSECONDS.toNanos(microseconds), maxNanos));
  }

  private <T> T read(Supplier<T> figure) {
    synchronized (activity) {
      activity.catchUp();
      return figure.get();
    }
  }

  /** Leaves out all time before {@code now}. */
  void skipTo(long now) {
    enabledAt = now;
    nextSample = now + resolution;
  }

  /** Takes the samples due by {@code now}, of a loop that has been away since {@code awaySince}. */
  void sample(long awaySince, long now) {
    long since = awaySince - enabledAt < 0 ? enabledAt : awaySince;
    maxNanos = Math.max(maxNanos, now - since);
    for (; now - nextSample >= 0; nextSample += resolution) {
      long age = Math.max(0, nextSample - since) / 1000;
      if (age > HIGHEST_MICROS) {
        exceeds++;
      }
      micros.recordValue(Math.min(age, HIGHEST_MICROS));
    }
  }
}
