package dev.loopwatch.agent.inspect;

import java.lang.instrument.Instrumentation;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Tells a collection that code or a tool asked for from one that the heap needed. */
public final class RequestedCollections {
  private static final String COUNTER = "sun.gc.lastCause";

  /** In HotSpot's words. The first is also that of {@code Runtime.gc()}. */
  private static final Set<String> CAUSES =
      Set.of(
          "System.gc()",
          "Diagnostic Command",
          "Heap Dump Initiated GC",
          "Heap Inspection Initiated GC",
          "JvmtiEnv ForceGarbageCollection");

  private RequestedCollections() {}

  /**
   * Returns whether the latest collection was asked for, which is false where it is unknown.
   * Opening is slow. Reading is quick, stops no thread and never throws; one thread does it.
   */
  public static BooleanSupplier open(Instrumentation instrumentation) {
    Supplier<String> cause =
        new PerfCounters(instrumentation, COUNTER).reader(COUNTER, String.class, "");
    return () -> CAUSES.contains(cause.get());
  }
}
