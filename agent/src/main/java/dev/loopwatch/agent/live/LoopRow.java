package dev.loopwatch.agent.live;

import static java.util.Comparator.comparingDouble;

import dev.loopwatch.export.Interval;
import dev.loopwatch.export.Summary;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;

/** One loop's figures over a trailing window, and its longest delay in each recent interval. */
final class LoopRow {
  private static final int MAX_HISTORY = 240;

  private final String name;
  private final Window<Interval> window;
  private final Deque<Double> history = new ArrayDeque<>();

  LoopRow(String name, double windowMs) {
    this.name = name;
    window = new Window<>(windowMs, Interval::durationMs);
  }

  /** Compares whole milliseconds and percent, so that healthy loops don't keep swapping places. */
  static List<LoopRow> worstFirst(Collection<LoopRow> rows) {
    return rows.stream()
        .sorted(
            comparingDouble((LoopRow row) -> -Math.rint(row.maxMs()))
                .thenComparingDouble(row -> -Math.rint(row.utilization() * 100)))
        .toList();
  }

  void add(Interval interval) {
    window.add(interval);
    history.add(interval.delay().maxMs());
    if (history.size() > MAX_HISTORY) {
      history.remove();
    }
  }

  String name() {
    return name;
  }

  /** A loop is known from the start, an interval before its first figures. */
  boolean isMeasured() {
    return !history.isEmpty();
  }

  Summary delay() {
    return window.stream().map(Interval::delay).reduce(Summary.EMPTY, Summary::plus);
  }

  private double maxMs() {
    return window.stream().mapToDouble(interval -> interval.delay().maxMs()).max().orElse(0);
  }

  double utilization() {
    double busyMs = window.stream().mapToDouble(it -> it.utilization() * it.durationMs()).sum();
    return busyMs == 0 ? 0 : busyMs / window.durationMs();
  }

  /** Returns the longest delay of each interval, oldest first. */
  List<Double> history() {
    return List.copyOf(history);
  }
}
