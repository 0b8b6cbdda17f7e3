package dev.loopwatch.loop;

/** Where in an iteration a callback runs. Profilers rely on the order of the constants. */
enum Phase {
  TIMERS,
  PENDING,
  IDLE,
  PREPARE,
  POLL,
  CHECK,
  CLOSE,
  NEXT_TICK,
  MICROTASK,
  MAIN
}
