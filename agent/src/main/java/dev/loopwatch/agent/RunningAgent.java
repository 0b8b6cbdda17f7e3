package dev.loopwatch.agent;

import dev.loopwatch.agent.alert.Alerts;
import dev.loopwatch.agent.diagnose.AppCode;
import dev.loopwatch.agent.diagnose.Snapshot;
import dev.loopwatch.agent.hook.Hooks;
import dev.loopwatch.agent.inspect.MainProgram;
import dev.loopwatch.agent.inspect.SmallFiles;
import dev.loopwatch.agent.inspect.StackCamera;
import dev.loopwatch.agent.launch.Bridge;
import dev.loopwatch.agent.launch.JavaLang;
import dev.loopwatch.agent.options.Options;
import dev.loopwatch.agent.options.Stacks;
import dev.loopwatch.agent.pool.Pools;
import dev.loopwatch.agent.watch.Receiver;
import dev.loopwatch.agent.watch.Round;
import dev.loopwatch.agent.watch.Settings;
import dev.loopwatch.agent.watch.Watch;
import dev.loopwatch.export.Alert;
import dev.loopwatch.export.Exporter;
import dev.loopwatch.export.Health;
import dev.loopwatch.export.Stall;
import dev.loopwatch.export.Start;
import dev.loopwatch.export.Threads;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Owns one agent from start to stop. Each step of the start leaves a step that undoes it, and a
 * failed start, a detach and the JVM's shutdown all take those in reverse.
 */
public final class RunningAgent {
  /** Another agent, perhaps of another jar, is watching this JVM. */
  public static final class AlreadyRunningException extends Exception {
    private static final long serialVersionUID = 1;

    private AlreadyRunningException() {
      super("loopwatch is already watching this JVM");
    }
  }

  /** A loop that is being watched. */
  public record Watched(String name, String framework) {}

  private interface Undo {
    void run() throws InterruptedException;
  }

  private static final long HEAD_START_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long HEAD_START_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long STOP_NANOS = TimeUnit.MILLISECONDS.toNanos(1900);

  private final Options options;
  private final long headStartEnd;
  private final MainProgram program = MainProgram.detect();
  private final Start identity;
  private final Outputs outputs;
  private final Health health;
  private final Destinations destinations;
  private final Hooks hooks;
  private final Rounds rounds;
  private final Watch watch;
  private final Deque<Undo> undo = new ConcurrentLinkedDeque<>();
  private final AtomicBoolean stopped = new AtomicBoolean();
  private volatile boolean shuttingDown;
  private volatile long stopBegan;

  private RunningAgent(Options options, Instrumentation instrumentation, boolean attached) {
    this.options = options;
    identity = Identity.startEvent(options, program);
    outputs = new Outputs(identity, options.console());
    health = outputs.health();
    destinations = new Destinations(options, identity, outputs);
    hooks = new Hooks(instrumentation, health);
    rounds =
        new Rounds(
            new Alerts(options, identity.service()),
            outputs,
            () ->
                new Pools(
                    instrumentation,
                    System::nanoTime,
                    new AppCode(options.app(), program.mainClass()),
                    health));
    long origin = System.nanoTime();
    headStartEnd = origin + (attached ? 0 : HEAD_START_NANOS);
    long warmupEnd =
        (attached ? options.warmup().minus(Identity.uptime()) : options.warmup()).toNanos();
    Settings settings =
        new Settings(
            options.threshold().toNanos(),
            options.resolution().toNanos(),
            options.interval().toNanos(),
            warmupEnd,
            options.ignore(),
            options.stacks() != Stacks.OFF);
    watch =
        new Watch(
            settings,
            options.loops(),
            () -> System.nanoTime() - origin,
            health,
            new WatchHost(
                options,
                program,
                instrumentation,
                outputs,
                destinations,
                this::endRound,
                rounds::pools));
  }

  /**
   * Starts an agent. When {@code attached}, it returns once idle and stuck loops have been found.
   *
   * @throws IllegalStateException if it can't start, having undone everything
   */
  public static RunningAgent start(
      Options options, Instrumentation instrumentation, boolean attached)
      throws AlreadyRunningException {
    try {
      JavaLang.defineBridge(instrumentation);
    } catch (IOException | IllegalAccessException failure) {
      throw new IllegalStateException("the bridge could not be defined: " + failure, failure);
    }
    RunningAgent agent = new RunningAgent(options, instrumentation, attached);
    Health health = agent.health;
    if (!Receiver.connect(
        agent.watch.loops(),
        agent.rounds::poolSignal,
        failure -> health.error("advice", failure))) {
      throw new AlreadyRunningException();
    }
    try {
      agent.startParts(attached);
      return agent;
    } catch (IOException | InterruptedException | RuntimeException | Error failure) {
      agent.stop();
      throw new IllegalStateException("the agent could not start: " + failure, failure);
    }
  }

  public static String version() {
    return Identity.version();
  }

  public Options options() {
    return options;
  }

  public String service() {
    return identity.service();
  }

  public Health health() {
    hooks.reportFailures();
    return health;
  }

  public List<Watched> loops() {
    return watch.loops().all().stream()
        .map(loop -> new Watched(loop.name(), loop.framework()))
        .toList();
  }

  public List<String> pools() {
    return rounds.poolNames();
  }

  public List<Alert> firingAlerts() {
    return rounds.firingAlerts();
  }

  /** Returns the stalls in progress. It waits for the watchdog's next look. */
  public List<Stall> stallsInProgress() {
    try {
      return watch.stallsInProgress();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return List.of();
    }
  }

  /** Starts a further exporter on its own queue. Closing the result flushes and ends it. */
  public AutoCloseable subscribe(String name, Callable<? extends Exporter> factory) {
    return outputs.add(name, factory);
  }

  /**
   * Waits until the application has a loop or has had time to set its system properties. Whoever
   * opens a file channel calls this first, for the reason that {@link SmallFiles} gives.
   */
  public void giveHeadStart() {
    while (System.nanoTime() - headStartEnd < 0
        && !stopped.get()
        && watch.loops().all().isEmpty()) {
      Thread.interrupted();
      LockSupport.parkNanos(HEAD_START_POLL_NANOS);
    }
  }

  /** Returns the instant, on {@link System#nanoTime}, by which a stop that has begun must end. */
  public long stopDeadline() {
    return stopBegan + STOP_NANOS;
  }

  /** Runs {@code action} when the agent has stopped, by a detach or with the JVM. */
  public void onStop(Runnable action) {
    undo.addLast(action::run);
  }

  /** Restores the classes, flushes the exporters and ends the threads. Later calls do nothing. */
  public void stop() {
    if (stopped.getAndSet(true)) {
      return;
    }
    stopBegan = System.nanoTime();
    for (Undo step = undo.poll(); step != null; step = undo.poll()) {
      try {
        step.run();
      } catch (Throwable failure) {
        health.error("stop", failure);
      }
    }
  }

  private void startParts(boolean attached) throws IOException, InterruptedException {
    undo.push(Bridge::release);
    // Restoring classes is slow, and an exiting JVM has no use for it.
    undo.push(
        () -> {
          if (!shuttingDown) {
            hooks.uninstall();
          }
        });
    outputs.start();
    undo.push(
        () -> {
          hooks.reportFailures();
          outputs.close(stopBegan);
        });
    destinations.startRecording(this::giveHeadStart);
    hooks.install();
    watch.start();
    undo.push(watch::stop);
    addShutdownHook();
    if (attached) {
      findRunningLoops();
    }
  }

  private void addShutdownHook() {
    Thread hook =
        Threads.daemon(
            "shutdown",
            health,
            () -> {
              shuttingDown = true;
              stop();
            });
    Runtime.getRuntime().addShutdownHook(hook);
    undo.push(
        () -> {
          if (!shuttingDown) {
            Runtime.getRuntime().removeShutdownHook(hook);
          }
        });
  }

  private void endRound(Round round) {
    hooks.reportFailures();
    rounds.close(round);
  }

  private void findRunningLoops() throws InterruptedException {
    List<Thread> threads = Threads.all();
    Stacks mode = options.stacks() == Stacks.OFF ? Stacks.SAFE : options.stacks();
    List<Snapshot> snapshots = new StackCamera(mode, health).take(threads).snapshots();
    for (int i = 0; i < threads.size(); i++) {
      watch.loops().discover(threads.get(i), snapshots.get(i).frames());
      rounds.discover(threads.get(i), snapshots.get(i).frames());
    }
    watch.awaitStuckLoops();
  }
}
