package dev.loopwatch.core.request;

import dev.loopwatch.core.event.Request;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.event.Waited;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The requests that one stall has held up so far. */
public final class Waiters {
  static final int MAX_ROUTES = 50;

  private final Map<String, Waited.Route> routes = new HashMap<>();
  private final List<Waited.Trace> traces = new ArrayList<>();

  void add(String route, long count, long longestNanos) {
    String name =
        routes.size() < MAX_ROUTES || routes.containsKey(route) ? route : Request.OTHER_ROUTE;
    routes.merge(
        name,
        new Waited.Route(name, count, millis(longestNanos)),
        (one, more) ->
            new Waited.Route(
                name, one.count() + more.count(), Math.max(one.maxMs(), more.maxMs())));
  }

  /** Several requests may share a trace, which then has the longest of their waits. */
  void addTrace(String traceId, long nanos) {
    double ms = millis(nanos);
    traces.removeIf(known -> known.traceId().equals(traceId) && known.ms() < ms);
    if (traces.stream().noneMatch(known -> known.traceId().equals(traceId))) {
      traces.add(new Waited.Trace(traceId, ms));
      traces.sort(Comparator.comparingDouble(Waited.Trace::ms).reversed());
    }
    if (traces.size() > Waited.MAX_TRACES) {
      traces.remove(Waited.MAX_TRACES);
    }
  }

  /** Returns the record for a finished stall, unless nobody waited. */
  public Optional<Waited> recordFor(Stall stall) {
    if (routes.isEmpty()) {
      return Optional.empty();
    }
    List<Waited.Route> ranked =
        routes.values().stream()
            .sorted(
                Comparator.comparingLong(Waited.Route::count)
                    .reversed()
                    .thenComparing(Waited.Route::route))
            .toList();
    long count = ranked.stream().mapToLong(Waited.Route::count).sum();
    return count == 0
        ? Optional.empty()
        : Optional.of(new Waited(stall.id(), stall.start(), count, ranked, List.copyOf(traces)));
  }

  private static double millis(long nanos) {
    return Math.round(nanos / 1e3) / 1e3;
  }
}
