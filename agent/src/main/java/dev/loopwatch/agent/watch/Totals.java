package dev.loopwatch.agent.watch;

/**
 * A loop's running counts at one instant.
 *
 * @param slowNanos time in callbacks that each took at least half the threshold
 * @param requeuers callbacks that queued another for the same loop
 * @param idleWaits polls that really waited
 */
record Totals(long callbacks, long slowNanos, long requeuers, long idleWaits) {}
