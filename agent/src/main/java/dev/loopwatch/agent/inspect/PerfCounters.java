package dev.loopwatch.agent.inspect;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The counters that HotSpot keeps of itself, which {@code jstat} reads from outside. Finding one is
 * slow. Reading it only reads memory.
 */
final class PerfCounters {
  private static final String PACKAGE = ManagementInternals.PACKAGE;

  private PerfCounters() {}

  /**
   * Returns a reader of one counter, which never throws. It gives {@code absent} on another JVM,
   * under {@code -XX:-UsePerfData} and without {@code java.management}.
   */
  static <T> Supplier<T> open(
      Instrumentation instrumentation, String name, Class<T> type, T absent) {
    try {
      ManagementInternals.open(instrumentation);
      Method search =
          Class.forName(PACKAGE + ".VMManagement").getMethod("getInternalCounters", String.class);
      List<?> found =
          (List<?>)
              search.invoke(ManagementInternals.get("getVMManagement"), Pattern.quote(name) + "$");
      if (found.isEmpty()) {
        return () -> absent;
      }
      Object counter = found.get(0);
      Method value = Class.forName(PACKAGE + ".counter.Counter").getMethod("getValue");
      return () -> read(value, counter, type, absent);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError notHotSpot) {
      return () -> absent;
    }
  }

  private static <T> T read(Method value, Object counter, Class<T> type, T absent) {
    try {
      return type.cast(value.invoke(counter));
    } catch (ReflectiveOperationException | RuntimeException unreadable) {
      return absent;
    }
  }
}
