package dev.loopwatch.export.rank;

import dev.loopwatch.core.event.Blocking;
import dev.loopwatch.core.event.Offender;
import dev.loopwatch.core.event.Request;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Blocking calls, added up by cause and line over all loops, in bounded memory. Muted ones are only
 * summed. The totals are always exact: when the table is full, the lighter half loses its rows. Not
 * thread-safe.
 */
public final class BlockingTable {
  static final int MAX_LOOPS = 16;

  /** The calls of one cause and line. */
  public static final class Row {
    private static final Comparator<Blocking> BETTER_EXAMPLE =
        Comparator.comparing((Blocking calls) -> !calls.frames().isEmpty())
            .thenComparingDouble(Blocking::maxMs);

    private final SortedSet<String> loops = new TreeSet<>();
    private Blocking example;
    private List<RouteShare> routes = List.of();
    private boolean moreLoops;
    private long count;
    private double totalMs;
    private double maxMs;

    private Row(Blocking first) {
      example = first;
    }

    /** Returns the record with the longest call, of those that have a stack if any has. */
    public Blocking example() {
      return example;
    }

    public long count() {
      return count;
    }

    public double totalMs() {
      return totalMs;
    }

    public double maxMs() {
      return maxMs;
    }

    /** Returns the names of the first few loops that made the calls, sorted. */
    public List<String> loops() {
      return List.copyOf(loops);
    }

    /** Tells whether {@link #loops} leaves some out. */
    public boolean moreLoops() {
      return moreLoops;
    }

    /** Returns the heaviest of the routes that are known, most time first. */
    public List<RouteShare> routes() {
      return routes;
    }

    private void add(Blocking calls, List<String> routeStack) {
      Request request = calls.request();
      if (request != null && request.route() != null) {
        RouteShare share =
            new RouteShare(calls.count(), calls.totalMs(), calls.maxMs(), request, routeStack);
        routes = RouteShare.sum(routes, List.of(share));
      }
      count += calls.count();
      totalMs += calls.totalMs();
      maxMs = Math.max(maxMs, calls.maxMs());
      if (BETTER_EXAMPLE.compare(calls, example) > 0) {
        example = calls;
      }
      if (loops.size() < MAX_LOOPS) {
        loops.add(calls.loop());
      }
      moreLoops |= !loops.contains(calls.loop());
    }
  }

  private final int capacity;
  private final Map<Offender, Row> rows = new LinkedHashMap<>();
  private long count;
  private double totalMs;
  private long mutedCount;
  private double mutedMs;
  private boolean pruned;

  public BlockingTable(int capacity) {
    this.capacity = capacity;
  }

  public void add(Blocking calls) {
    add(calls, List.of());
  }

  /** Also keeps the lines that show the calls' stack, if their route has none yet. */
  public void add(Blocking calls, List<String> routeStack) {
    if (calls.muted()) {
      mutedCount += calls.count();
      mutedMs += calls.totalMs();
      return;
    }
    count += calls.count();
    totalMs += calls.totalMs();
    if (rows.size() == capacity && !rows.containsKey(calls.offender())) {
      ranked().stream().skip(capacity / 2).forEach(row -> rows.remove(row.example.offender()));
      pruned = true;
    }
    rows.computeIfAbsent(calls.offender(), unused -> new Row(calls)).add(calls, routeStack);
  }

  /** Returns the rows, most time first. */
  public List<Row> ranked() {
    return rows.values().stream()
        .sorted(Comparator.comparingDouble(Row::totalMs).thenComparingLong(Row::count).reversed())
        .toList();
  }

  /** Returns how many calls were not muted, whether or not they have a row. */
  public long count() {
    return count;
  }

  public double totalMs() {
    return totalMs;
  }

  public long mutedCount() {
    return mutedCount;
  }

  public double mutedMs() {
    return mutedMs;
  }

  /** Tells whether some calls count only in the totals. */
  public boolean pruned() {
    return pruned;
  }
}
