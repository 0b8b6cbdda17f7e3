package dev.loopwatch.agent.inspect;

import java.lang.instrument.Instrumentation;
import java.util.function.LongSupplier;

/**
 * HotSpot's own account of the time for which it has stopped all threads. On a busy machine much of
 * a capture is spent waiting for the JVM's thread to get a core, which stops nobody else.
 *
 * <p>Each figure only grows, and is {@link Clocks#UNKNOWN} where the JVM keeps no {@link
 * PerfCounters}. Times are in nanoseconds.
 *
 * @param begun how many safepoints have begun
 * @param stopping the time spent waiting for the last thread to stop
 * @param stopped the time from then on, which is added only after the threads have been let go
 */
public record SafepointClock(LongSupplier begun, LongSupplier stopping, LongSupplier stopped) {
  static final SafepointClock ABSENT =
      new SafepointClock(() -> Clocks.UNKNOWN, () -> Clocks.UNKNOWN, () -> Clocks.UNKNOWN);

  public static SafepointClock open(Instrumentation instrumentation) {
    PerfCounters counters = new PerfCounters(instrumentation, "sun.rt.safepoint");
    return new SafepointClock(
        reader(counters, "sun.rt.safepoints"),
        reader(counters, "sun.rt.safepointSyncTime"),
        reader(counters, "sun.rt.safepointTime"));
  }

  /** HotSpot calls the unit of these times ticks, but adds nanoseconds to them. */
  private static LongSupplier reader(PerfCounters counters, String name) {
    return counters.reader(name, Long.class, Clocks.UNKNOWN)::get;
  }
}
