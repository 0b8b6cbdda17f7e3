package dev.loopwatch.agent;

import dev.loopwatch.agent.alert.Alerts;
import dev.loopwatch.agent.watch.Round;
import dev.loopwatch.export.Alert;
import dev.loopwatch.export.PoolInterval;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends each interval: adds the pools' figures to the loops', judges the rules, and publishes all.
 */
final class Rounds {
  private final Alerts alerts;
  private final Outputs outputs;

  Rounds(Alerts alerts, Outputs outputs) {
    this.alerts = alerts;
    this.outputs = outputs;
  }

  /** Called on the watchdog's thread. */
  void close(Round round) {
    List<PoolInterval> poolIntervals = List.of();
    round.loops().forEach(outputs::publish);
    poolIntervals.forEach(outputs::publish);
    alerts
        .judge(round.end(), round.warmingUp(), round.loops(), poolIntervals, round.stalls())
        .forEach(outputs::publish);
  }

  /** Takes a pool hook's signal, on the application's thread. */
  void poolSignal(@Nullable Object subject, int kind) {}

  List<String> poolNames() {
    return List.of();
  }

  List<Alert> firingAlerts() {
    return alerts.firing();
  }
}
