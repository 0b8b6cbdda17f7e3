package dev.loopwatch.agent.watch;

import dev.loopwatch.export.Interval;
import dev.loopwatch.export.Stall;
import java.time.Instant;
import java.util.List;

/**
 * One interval of all loops.
 *
 * @param stalls those that finished in it, and those in progress as far as they have come
 */
public record Round(
    Instant start,
    Instant end,
    double durationMs,
    boolean warmingUp,
    List<Interval> loops,
    List<Stall> stalls) {}
