package dev.loopwatch.agent.live;

import static java.util.Comparator.comparingDouble;

import dev.loopwatch.export.PoolInterval;
import dev.loopwatch.export.Summary;
import java.util.Collection;
import java.util.List;

/**
 * One pool's figures.
 *
 * @param waitP99Ms over the trailing window
 */
record PoolRow(PoolInterval latest, double waitP99Ms) {

  static List<PoolRow> worstFirst(Collection<Window<PoolInterval>> pools) {
    return pools.stream()
        .map(PoolRow::of)
        .sorted(comparingDouble(row -> -Math.rint(row.worstWaitMs())))
        .toList();
  }

  private static PoolRow of(Window<PoolInterval> window) {
    Summary waits = window.stream().map(PoolInterval::waits).reduce(Summary.EMPTY, Summary::plus);
    return new PoolRow(window.latest(), waits.percentileMs(99));
  }

  /** A pool whose threads are all stuck starts no job, so only its oldest one shows the wait. */
  double worstWaitMs() {
    return Math.max(waitP99Ms, latest.oldestWaitMs());
  }

  String busy() {
    // A pool with no limit has the largest int for its size.
    boolean limited = latest.size() > 0 && latest.size() < Integer.MAX_VALUE;
    return latest.busy() + (limited ? "/" + latest.size() : "");
  }
}
