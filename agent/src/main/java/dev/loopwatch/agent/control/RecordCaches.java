package dev.loopwatch.agent.control;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * Makes the JDK forget the agent's records.
 *
 * <p>{@link ObjectMethods} builds a record's equals, hashCode and toString from static method
 * handles, each of which remembers the last type that it was adapted to: strongly on JDK 17, softly
 * on 25. That would keep the agent's class loader after a detach.
 */
final class RecordCaches {
  private RecordCaches() {}

  /** Builds those methods once more, for a class that stays loaded anyway. */
  static void evict() throws Throwable {
    Class<?> lasting = RecordCaches.class.getClassLoader().getClass();
    MethodHandle getter = MethodHandles.identity(lasting);
    for (String method : List.of("equals", "hashCode", "toString")) {
      ObjectMethods.bootstrap(
          MethodHandles.lookup(), method, MethodHandle.class, lasting, "component", getter);
    }
  }
}
