package dev.loopwatch.agent.pool;

/** How many jobs are queued, and for how long the oldest of them has been. */
record Waiting(long jobs, long oldestNanos) {
  static final Waiting NONE = new Waiting(0, 0);

  Waiting plus(Waiting other) {
    return new Waiting(jobs + other.jobs, Math.max(oldestNanos, other.oldestNanos));
  }
}
