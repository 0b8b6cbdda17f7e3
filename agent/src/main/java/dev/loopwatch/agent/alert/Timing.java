package dev.loopwatch.agent.alert;

import dev.loopwatch.agent.options.Options;
import java.time.Duration;

/** The options that time alerts, in milliseconds. */
record Timing(
    double resolutionMs, double intervalMs, double windowMs, double forMs, double resolveMs) {

  static Timing of(Options options) {
    return new Timing(
        millis(options.resolution()),
        millis(options.interval()),
        millis(options.alertWindow()),
        millis(options.alertFor()),
        millis(options.alertResolve()));
  }

  /** Intervals are never exact, and five of 999 ms must not make a 5 s window wait for a sixth. */
  double slackMs() {
    return Math.min(intervalMs, windowMs) / 10;
  }

  boolean hasPassed(double elapsedMs, double wantedMs) {
    return elapsedMs >= wantedMs - slackMs();
  }

  private static double millis(Duration duration) {
    return duration.toNanos() / 1e6;
  }
}
