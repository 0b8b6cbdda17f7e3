package dev.loopwatch.agent.inspect;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Some of the counters that HotSpot keeps of itself, which {@code jstat} reads from outside.
 * Finding them is slow. Reading one only reads memory.
 */
final class PerfCounters {
  private record Counter(Object counter, Method value) {}

  private final Map<String, Counter> byName = new HashMap<>();

  /**
   * Finds those whose names begin with a match of {@code pattern}. There are none on another JVM,
   * under {@code -XX:-UsePerfData} and without {@code java.management}.
   */
  PerfCounters(Instrumentation instrumentation, String pattern) {
    try {
      ManagementInternals.open(instrumentation);
      Class<?> type = Class.forName(ManagementInternals.PACKAGE + ".counter.Counter");
      Method search =
          Class.forName(ManagementInternals.PACKAGE + ".VMManagement")
              .getMethod("getInternalCounters", String.class);
      for (Object found :
          (List<?>) search.invoke(ManagementInternals.get("getVMManagement"), pattern)) {
        byName.put(
            (String) type.getMethod("getName").invoke(found),
            new Counter(found, type.getMethod("getValue")));
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError notHotSpot) {
      byName.clear();
    }
  }

  /** Returns a reader of one counter, which never throws. */
  <T> Supplier<T> reader(String name, Class<T> type, T absent) {
    Counter found = byName.get(name);
    return () -> {
      try {
        return found == null ? absent : type.cast(found.value.invoke(found.counter));
      } catch (ReflectiveOperationException | RuntimeException unreadable) {
        return absent;
      }
    };
  }
}
