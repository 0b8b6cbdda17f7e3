package dev.loopwatch.export.report;

import dev.loopwatch.export.Stall;
import dev.loopwatch.export.Start;
import dev.loopwatch.export.Stop;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One process, from when the agent started in it until it stopped. */
final class Run {
  private @Nullable Start start;
  private @Nullable Stop stop;
  private @Nullable Stall longestPause;
  private String app = "";
  private String threshold = "";
  private long fromMs = Long.MAX_VALUE;
  private long toMs;

  void started(Start event) {
    app = Words.clip(event.options().getOrDefault("app", ""));
    threshold = Words.clip(event.options().getOrDefault("threshold", ""));
    start =
        new Start(
            event.time(),
            Words.clip(event.host()),
            event.pid(),
            Words.clip(event.service()),
            Words.clip(event.jvm()),
            Words.clip(event.version()),
            Map.of());
  }

  void stopped(Stop event) {
    stop = event;
  }

  void paused(Stall pause) {
    if (!pause.muted()
        && (longestPause == null || pause.durationMs() > longestPause.durationMs())) {
      longestPause = pause;
    }
  }

  /** Notes a time that the files cover. The start is not one: each rotated file repeats it. */
  void saw(Instant time, double durationMs) {
    fromMs = Math.min(fromMs, time.toEpochMilli());
    toMs = Math.max(toMs, time.toEpochMilli() + Math.round(durationMs));
  }

  @Nullable Start start() {
    return start;
  }

  @Nullable Stop stop() {
    return stop;
  }

  @Nullable Stall longestPause() {
    return longestPause;
  }

  String app() {
    return app;
  }

  /** Returns the option as it was recorded, or nothing. */
  String threshold() {
    return threshold;
  }

  long fromMs() {
    return Math.min(fromMs, toMs());
  }

  long toMs() {
    return toMs == 0 && start != null ? start.time().toEpochMilli() : toMs;
  }

  /** Returns a name such as {@code 4242@web-1}. */
  String name() {
    return start == null ? "unknown" : start.pid() + "@" + start.host();
  }
}
