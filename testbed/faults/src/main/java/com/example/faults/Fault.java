package com.example.faults;

import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the catalogue.
 *
 * @param cause what loopwatch should say; null for a healthy control
 * @param detail fields of the stall's detail, each with the text that its value should hold
 * @param basic true for the few that {@link Faults#warm} prepares
 */
record Fault(
    String name, @Nullable String cause, Map<String, String> detail, boolean basic, Body body) {

  /** The code of a fault, which runs on the thread of {@code loop}. */
  interface Body {
    void run(long millis, Executor loop) throws Exception;
  }

  static Fault of(String name, String cause, Body body) {
    return new Fault(name, cause, Map.of(), false, body);
  }

  static Fault healthy(String name, Body body) {
    return new Fault(name, null, Map.of(), false, body);
  }

  Fault with(Map<String, String> expectedDetail) {
    return new Fault(name, cause, expectedDetail, basic, body);
  }

  Fault warmed() {
    return new Fault(name, cause, detail, true, body);
  }
}
