package dev.loopwatch.agent.watch;

/**
 * A time during which no thread of the process ran.
 *
 * @param gcNanos the part of it that a collector answers for
 */
record Pause(long start, long end, long gcNanos) {

  long nanos() {
    return end - start;
  }

  long overlap(long from, long to) {
    return Math.max(0, Math.min(end, to) - Math.max(start, from));
  }
}
