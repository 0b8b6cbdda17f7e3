package dev.loopwatch.agent;

import dev.loopwatch.agent.launch.Bridge;
import dev.loopwatch.agent.launch.JavaLang;
import dev.loopwatch.core.control.AgentStatus;
import dev.loopwatch.core.control.ControlledAgent;
import dev.loopwatch.core.control.Outlet;
import dev.loopwatch.core.control.StartedBy;
import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Notice;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.event.Unmeasured;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.options.Options;
import dev.loopwatch.core.pool.Pools;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Owns one agent from start to stop. Each step of the start leaves a step that undoes it, and a
 * failed start, a detach and the JVM's shutdown all take those in reverse.
 */
public final class RunningAgent implements ControlledAgent {
  /** Another agent, perhaps of another jar, is watching this JVM. */
  public static final class AlreadyRunningException extends Exception {
    private static final long serialVersionUID = 1;

    private AlreadyRunningException() {
      super("loopwatch is already watching this JVM");
    }
  }

  private interface Undo {
    void run() throws InterruptedException;
  }

  private static final String VIEWER = "watch";
  private static final long HEAD_START_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long HEAD_START_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Options options;
  private final long headStartEnd;
  private final Assembly parts;
  private final ExitHook exitHook;
  private final @Nullable Outlet firstViewer;
  private final Deque<Undo> undo = new ConcurrentLinkedDeque<>();
  private final AtomicBoolean stopped = new AtomicBoolean();
  private volatile long stopBegan;

  private RunningAgent(Options options, Instrumentation instrumentation, StartedBy origin) {
    this.options = options;
    boolean attached = origin != StartedBy.JAVAAGENT;
    parts = new Assembly(options, instrumentation, attached);
    headStartEnd = System.nanoTime() + (attached ? 0 : HEAD_START_NANOS);
    exitHook = new ExitHook(parts.health, parts.outputs::beginFlush, this::stop);
    firstViewer = origin == StartedBy.WATCH ? parts.outputs.open(VIEWER) : null;
  }

  /**
   * Starts an agent. On an attach, it returns once idle and stuck loops have been found.
   *
   * @throws IllegalStateException if it can't start, having undone everything
   */
  public static RunningAgent start(
      Options options, Instrumentation instrumentation, StartedBy origin)
      throws AlreadyRunningException {
    try {
      JavaLang.defineBridge(instrumentation);
    } catch (IOException | IllegalAccessException failure) {
      throw new IllegalStateException("the bridge could not be defined: " + failure, failure);
    }
    RunningAgent agent = new RunningAgent(options, instrumentation, origin);
    if (!agent.parts.connect()) {
      throw new AlreadyRunningException();
    }
    try {
      agent.startParts(origin != StartedBy.JAVAAGENT);
      return agent;
    } catch (IOException
        | IllegalAccessException
        | InterruptedException
        | RuntimeException
        | Error failure) {
      agent.stop();
      throw new IllegalStateException("the agent could not start: " + failure, failure);
    }
  }

  @Override
  public Options options() {
    return options;
  }

  @Override
  public String service() {
    return parts.identity.service();
  }

  @Override
  public Health health() {
    return parts.currentHealth();
  }

  @Override
  public List<AgentStatus.Loop> loops() {
    return parts.watch.loops().all().stream()
        .map(loop -> new AgentStatus.Loop(loop.name(), loop.framework().name()))
        .toList();
  }

  @Override
  public List<String> pools() {
    return parts.rounds.poolNames();
  }

  @Override
  public Unmeasured unmeasured() {
    return parts.survey.current();
  }

  @Override
  public void tick() {
    parts.reportHookFailures();
    parts.survey.tick();
  }

  @Override
  public List<Alert> firingAlerts() {
    return parts.rounds.firingAlerts();
  }

  @Override
  public List<Stall> stallsInProgress() {
    try {
      return parts.watch.stallsInProgress();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return List.of();
    }
  }

  @Override
  public @Nullable Outlet firstViewersOutlet() {
    return firstViewer;
  }

  @Override
  public Outlet openViewersOutlet() {
    return parts.outputs.open(VIEWER);
  }

  /** Shows a sentence on the console. It never waits, even if nobody reads stderr. */
  void say(String sentence) {
    parts.outputs.toConsole(new Notice(sentence));
  }

  @Override
  public void giveHeadStart() {
    awaitEarly(parts.watch::hasBegunToPrepare);
  }

  /** Waits for a condition, but only in the first moments of a JVM. */
  private void awaitEarly(BooleanSupplier condition) {
    while (System.nanoTime() - headStartEnd < 0 && !stopped.get() && !condition.getAsBoolean()) {
      Thread.interrupted();
      LockSupport.parkNanos(HEAD_START_POLL_NANOS);
    }
  }

  @Override
  public long stopDeadline() {
    return stopBegan + ExitHook.LIMIT_NANOS;
  }

  @Override
  public void onStop(Runnable action) {
    undo.addLast(action::run);
  }

  @Override
  public void stop() {
    if (stopped.getAndSet(true)) {
      return;
    }
    stopBegan = System.nanoTime();
    for (Undo step = undo.poll(); step != null; step = undo.poll()) {
      try {
        step.run();
      } catch (Throwable failure) {
        parts.health.error("stop", failure);
      }
    }
  }

  private void startParts(boolean attached)
      throws IOException, IllegalAccessException, InterruptedException {
    undo.push(Bridge::release);
    // Restoring classes is slow, and an exiting JVM has no use for it.
    undo.push(
        () -> {
          parts.blocking.turnOff(exitHook.isExiting());
          if (!exitHook.isExiting()) {
            parts.hooks.uninstall();
          }
        });
    parts.outputs.start();
    undo.push(
        () -> {
          try {
            parts.reportHookFailures();
            parts.survey.finish();
          } finally {
            // Only at an exit must the exporters make up for the time that the steps before took.
            parts.outputs.close(exitHook.isExiting() ? stopBegan : System.nanoTime());
          }
        });
    parts.destinations.startRecording(() -> awaitEarly(() -> !parts.watch.loops().all().isEmpty()));
    parts.hooks.loadWeaver();
    if (attached) {
      joinRunningService();
    } else {
      parts.hooks.install();
      startWatching();
    }
    if (options.blocking()) {
      parts.blocking.turnOn(attached);
    }
  }

  private void startWatching() {
    undo.push(
        () -> {
          parts.survey.keepLoops();
          if (exitHook.isExiting()) {
            parts.watch.stop();
          } else {
            parts.watch.detach();
          }
        });
    parts.watch.start();
    exitHook.add();
    undo.push(exitHook::remove);
  }

  private void joinRunningService() throws InterruptedException {
    // Busy threads call the hooks at once, and would otherwise wait while their code loads.
    parts.watch.loops().rehearse();
    Pools pools = parts.rounds.pools();
    parts.requests.get().rehearse();
    parts.latecomer.pauseFor(parts.hooks::install);
    startWatching();
    undo.push(parts.latecomer::stop);
    parts.latecomer.findWhatRuns(parts.watch, pools);
    if (options.warmup() == null && parts.watch.loops().all().isEmpty()) {
      parts.warmup.followFirstWork();
    }
    parts.watch.awaitStuckLoops();
  }
}
