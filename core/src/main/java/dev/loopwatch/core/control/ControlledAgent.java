package dev.loopwatch.core.control;

import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.event.Unmeasured;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.options.Options;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What commands can ask of a running agent. */
public interface ControlledAgent {
  Options options();

  String service();

  Health health();

  List<AgentStatus.Loop> loops();

  List<String> pools();

  /** Returns what is there at this moment and is not measured. */
  Unmeasured unmeasured();

  /**
   * Does the chores that can't wait for a loop. It is called about once a second, or more often.
   */
  void tick();

  List<Alert> firingAlerts();

  /** Returns the stalls in progress. It waits for the watchdog's next look. */
  List<Stall> stallsInProgress();

  /** Returns all events since the start, if it was {@code watch} that attached this agent. */
  @Nullable Outlet firstViewersOutlet();

  /** Returns the events from now on. */
  Outlet openViewersOutlet();

  /**
   * Waits until the application is past its start, and so has had time to set its system
   * properties. Whoever opens a file channel calls this first, for the reason that {@link
   * SmallFiles} gives.
   */
  void giveHeadStart();

  /** Returns the instant, on {@link System#nanoTime}, by which a stop that has begun must end. */
  long stopDeadline();

  /** Runs {@code action} when the agent has stopped, by a detach or with the JVM. */
  void onStop(Runnable action);

  /** Restores the classes, flushes the exporters and ends the threads. Later calls do nothing. */
  void stop();
}
