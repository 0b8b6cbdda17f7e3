package dev.loopwatch.agent;

import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Interval;
import dev.loopwatch.core.event.PoolInterval;
import dev.loopwatch.core.guard.Lazy;
import dev.loopwatch.core.measure.Finding;
import dev.loopwatch.core.policy.Alerts;
import dev.loopwatch.core.pool.Pools;
import dev.loopwatch.core.request.Requests;
import dev.loopwatch.core.stall.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends each interval: publishes the loops' and the pools' figures, and judges the rules. */
final class Rounds {
  private final Alerts alerts;
  private final Outputs outputs;
  private final Supplier<Pools> pools;
  private final Supplier<Requests> requests;

  Rounds(Alerts alerts, Outputs outputs, Supplier<Pools> newPools, Supplier<Requests> requests) {
    this.alerts = alerts;
    this.outputs = outputs;
    this.pools = new Lazy<>(newPools);
    this.requests = requests;
  }

  /** Returns the alerts that fire or resolve. The diagnosis thread calls it. */
  List<Alert> close(Round round) {
    Finding.IntervalEnded interval = round.interval();
    // Loops first: the pools may still be loading, which a short JVM's exit may not wait for.
    Map<String, Map<String, Long>> served = requests.get().takeCounts();
    for (Interval loop : interval.loops()) {
      outputs.publish(loop.withRequests(served.getOrDefault(loop.loop(), Map.of())));
    }
    List<PoolInterval> poolIntervals = new ArrayList<>(interval.pools());
    poolIntervals.addAll(pools().close(interval.start(), interval.durationMs()));
    poolIntervals.forEach(outputs::publish);
    return alerts.judge(
        interval.end(), interval.warmingUp(), round.loopsToJudge(), poolIntervals, round.stalls());
  }

  /** Takes a pool hook's signal, on the application's thread. */
  void poolSignal(@Nullable Object subject, int kind) {
    pools().signal(subject, kind);
  }

  List<String> poolNames() {
    return pools().names();
  }

  List<Alert> firingAlerts() {
    return alerts.firing();
  }

  Pools pools() {
    return pools.get();
  }
}
