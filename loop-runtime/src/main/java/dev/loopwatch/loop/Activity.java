package dev.loopwatch.loop;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * When the loop waited and when it was away from poll, for utilization and the delay monitors.
 *
 * <p>No thread samples the loop. The samples that fall in a stretch of waiting or working follow
 * from its ends, so they are filled in when it ends, or earlier when someone reads. This object's
 * lock guards the monitors too. An iteration that neither waits nor is monitored takes no lock and
 * reads no clock.
 */
final class Activity {
  /** A wait that overruns by this much was a pause of the process rather than timer slack. */
  private static final long PAUSE_NANOS = 20_000_000;

  private final LongSupplier clock;
  private final List<DelayMonitor> monitors = new ArrayList<>();

  /** The finest resolution of an enabled monitor. Waits are cut to it, so that pauses show. */
  private volatile long longestWait = Poller.FOREVER;

  private boolean running;

  /** Written by the loop alone, which may therefore read it without the lock. */
  private boolean polling;

  private long timeout;
  private long stretchStart;
  private long idleNanos;
  private long activeNanos;

  Activity(LongSupplier clock) {
    this.clock = clock;
  }

  synchronized void start() {
    stretchStart = catchUp();
    running = true;
  }

  synchronized void end() {
    endStretch();
    running = false;
  }

  /** Returns how long poll may wait. */
  long enterPoll(long wanted) {
    if (wanted == 0 && longestWait == Poller.FOREVER) {
      return 0;
    }
    synchronized (this) {
      endStretch();
      polling = true;
      timeout = Math.min(wanted, longestWait);
      return timeout;
    }
  }

  void leavePoll() {
    if (polling) {
      synchronized (this) {
        endStretch();
        polling = false;
      }
    }
  }

  private void endStretch() {
    long now = catchUp();
    if (polling) {
      idleNanos += now - stretchStart;
    } else {
      activeNanos += now - stretchStart;
    }
    stretchStart = now;
  }

  /** Brings the monitors up to the present, which it returns. The caller holds the lock. */
  long catchUp() {
    long now = clock.getAsLong();
    for (int i = 0; i < monitors.size(); i++) {
      DelayMonitor monitor = monitors.get(i);
      if (!running) {
        monitor.skipTo(now);
      } else if (!polling) {
        monitor.sample(stretchStart, now);
      } else if (now - stretchStart - PAUSE_NANOS > timeout) {
        monitor.sample(stretchStart + timeout, now);
      } else {
        monitor.sample(now, now);
      }
    }
    return now;
  }

  /** The caller holds the lock. Returns whether that changed anything. */
  boolean setEnabled(DelayMonitor monitor, boolean enabled) {
    if (monitors.contains(monitor) == enabled) {
      return false;
    }
    long now = catchUp();
    if (enabled) {
      monitor.skipTo(now);
      monitors.add(monitor);
    } else {
      monitors.remove(monitor);
    }
    longestWait = monitors.stream().mapToLong(each -> each.resolution).min().orElse(Poller.FOREVER);
    return true;
  }

  synchronized Utilization utilization() {
    long current = running ? clock.getAsLong() - stretchStart : 0;
    return new Utilization(
        Duration.ofNanos(idleNanos + (polling ? current : 0)),
        Duration.ofNanos(activeNanos + (polling ? 0 : current)));
  }
}
