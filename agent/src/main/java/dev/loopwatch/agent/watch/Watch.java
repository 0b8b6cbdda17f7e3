package dev.loopwatch.agent.watch;

import dev.loopwatch.agent.inspect.Clocks;
import dev.loopwatch.core.blocking.ThreadFilter;
import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Event;
import dev.loopwatch.core.event.Offender;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.guard.Threads;
import dev.loopwatch.core.measure.OwnPauses;
import dev.loopwatch.core.measure.Pace;
import dev.loopwatch.core.measure.WatchSettings;
import dev.loopwatch.core.measure.Watchdog;
import dev.loopwatch.core.policy.Muting;
import dev.loopwatch.core.policy.Warmup;
import dev.loopwatch.core.pool.Pools;
import dev.loopwatch.core.pool.PrivateFields;
import dev.loopwatch.core.probe.GcRequests;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.request.Grip;
import dev.loopwatch.core.request.Requests;
import dev.loopwatch.core.sample.Camera;
import dev.loopwatch.core.sample.PoolSampler;
import dev.loopwatch.core.scheduler.FrameworkSchedulers;
import dev.loopwatch.core.scheduler.SchedulerFinder;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.KnownFrames;
import dev.loopwatch.core.stall.Round;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Runs the watchdog on its thread, and its {@link Crew}. Until a loop is seen, they only sleep. */
public final class Watch {
  private static final long DETACH_MILLIS = 5000;
  private static final long REPORT_MILLIS = 800;
  private static final long ANSWER_POLL_MILLIS = 100;
  private static final long STUCK_LOOPS_MILLIS = 1000;

  /** No answer reads as no stall, so this is ample for a JVM that gets little of a core. */
  private static final long ANSWER_MILLIS = 5000;

  /** What the watchdog needs of the rest of the agent. Only its threads call it. */
  public interface Host {
    /** Starts the exporters that wait until there is something to watch. It may be called again. */
    void startExporting();

    /** Opens the clocks of the JVM and the kernel, which is slow. */
    Clocks clocks();

    OwnPauses ownPauses();

    /** Loads what the application's threads would otherwise load in a hook. It may be slow. */
    void prepare();

    /** Tells whether a hook is in place whose signals need what {@link #prepare} loads. */
    boolean hooksNeedTrackers();

    AppCode appCode();

    Camera camera();

    PrivateFields fields();

    /** Finds out what {@link #appCode} needs to know of a stack's classes. It may be slow. */
    void study(List<StackTraceElement> frames);

    /** Tells whether somebody asked for the latest collection. It is quick. */
    boolean collectedOnRequest();

    Muting muting();

    /** Returns the wait past which a pool's alert fires, or {@link PoolSampler#NO_LIMIT}. */
    long poolWaitLimit();

    /** Returns null until {@link #prepare} has made them. */
    @Nullable Pools pools();

    /** The first call may be slow. */
    Requests requests();

    /** Is {@link Requests#grip}, but does not load the trackers while no hook needs them. */
    Grip gripOn(Thread thread);

    void publish(Event event);

    /** Takes an interval, and returns the alerts that fire or resolve with it. */
    List<Alert> round(Round round);
  }

  private final WatchSettings settings;
  private final long step;
  private final LongSupplier clock;
  private final Health health;
  private final Host host;
  private final Loops loops;
  private final SchedulerFinder schedulers;
  private final GcRequests gcRequests;
  private final Thread thread;
  private final Crew crew;
  private final Queue<BlockingQueue<List<Stall>>> questions = new ConcurrentLinkedQueue<>();
  private volatile boolean stopping;
  private volatile @Nullable BlockingWatch blocking;

  /** {@code clock} gives nanoseconds that are never negative. */
  public Watch(
      WatchSettings settings,
      Warmup warmup,
      KnownFrames known,
      List<? extends FrameworkSchedulers> frameworks,
      LongSupplier clock,
      Health health,
      Host host) {
    this.settings = settings;
    this.step = settings.step();
    this.clock = clock;
    this.health = health;
    this.host = host;
    this.gcRequests = new GcRequests(clock, settings.takesStacks());
    this.thread = Threads.daemon("watchdog", health, this::run);
    this.loops =
        new Loops(known, clock, Clocks::currentTid, settings.threshold(), health, this::loopFound);
    Thread watchdog = thread;
    this.schedulers =
        new SchedulerFinder(
            frameworks, host::fields, loops, clock, health, () -> LockSupport.unpark(watchdog));
    this.crew = new Crew(settings, warmup, loops, gcRequests, clock, health, host, () -> stopping);
  }

  public Loops loops() {
    return loops;
  }

  public SchedulerFinder schedulers() {
    return schedulers;
  }

  public GcRequests gcRequests() {
    return gcRequests;
  }

  /** If this fails, {@link #stop} ends what it started. */
  public void start() {
    crew.start();
    thread.start();
  }

  /** Starts the thread that looks for blocking calls, unless that runs. It needs their hooks. */
  public synchronized BlockingWatch watchBlocking(ThreadFilter filter) {
    BlockingWatch started = blocking;
    if (started == null) {
      started =
          new BlockingWatch(
              settings.interval(), loops.known(), filter, clock, health, host, crew.student());
      started.start();
      blocking = started;
      started.probes().follow(loops.all());
    }
    return started;
  }

  /** Asks the watchdog for the stalls in progress, and waits for its next look. */
  public List<Stall> stallsInProgress() throws InterruptedException {
    if (stopping || loops.all().isEmpty()) {
      return List.of();
    }
    BlockingQueue<List<Stall>> question = new ArrayBlockingQueue<>(1);
    questions.add(question);
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(ANSWER_MILLIS);
    List<Stall> answer = null;
    while (answer == null && !stopping && deadline - System.nanoTime() > 0) {
      answer = question.poll(ANSWER_POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
    questions.remove(question);
    return answer == null ? List.of() : answer;
  }

  /** Tells whether the {@link Preparation} has begun, which follows the first loop. */
  public boolean hasBegunToPrepare() {
    return crew.hasBegunToPrepare();
  }

  /** Returns what held a pool's threads in the time just past. The diagnosis thread calls it. */
  public List<Offender> poolOffenders(String pool, long spanNanos) {
    return crew.poolOffenders(pool, spanNanos);
  }

  /** Waits a moment for each loop that has not polled since it was found to be seen as stalled. */
  public void awaitStuckLoops() throws InterruptedException {
    long deadline = clock.getAsLong() + TimeUnit.MILLISECONDS.toNanos(STUCK_LOOPS_MILLIS);
    while (clock.getAsLong() < deadline) {
      long stuck = loops.all().stream().filter(loop -> loop.awaySince() == loop.foundAt()).count();
      if (stuck == 0
          || stallsInProgress().stream()
                  .filter(stall -> !settings.takesStacks() || !stall.stacks().isEmpty())
                  .count()
              >= stuck) {
        return;
      }
    }
  }

  /** Has what is still open reported, and waits a moment for the threads to end. */
  public void stop() throws InterruptedException {
    stopWithin(REPORT_MILLIS);
  }

  /** Is {@link #stop} where no exit waits, so that a busy JVM has time for its last records. */
  public void detach() throws InterruptedException {
    stopWithin(DETACH_MILLIS);
  }

  private void stopWithin(long millis) throws InterruptedException {
    long reportedBy = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    stopping = true;
    LockSupport.unpark(thread);
    BlockingWatch calls = blocking;
    if (calls != null) {
      calls.stop(reportedBy);
    }
    TimeUnit.NANOSECONDS.timedJoin(thread, reportedBy - System.nanoTime());
    crew.stop(reportedBy);
  }

  private void loopFound() {
    LockSupport.unpark(thread);
    BlockingWatch calls = blocking;
    if (calls != null) {
      calls.probes().follow(loops.all());
    }
  }

  private void run() {
    loops.rehearse();
    schedulers.followLeads();
    while (loops.all().isEmpty()) {
      if (stopping) {
        return;
      }
      sleep(Long.MAX_VALUE);
      schedulers.followLeads();
    }
    long start = loops.all().get(0).foundAt();
    Pace pace = null;
    for (boolean running = true; running; ) {
      try {
        if (pace == null) {
          pace = new Pace(crew.newWatchdog(start), loops.nap(), start, step);
        }
        running = step(pace);
      } catch (Throwable failure) {
        if (stopping) {
          return;
        }
        survive(failure);
      }
    }
  }

  /**
   * Sleeps and takes one look, or the last, and then returns false. As a method of its own it is
   * compiled within seconds, where the endless loop around it is not.
   */
  private boolean step(Pace pace) {
    Watchdog watchdog = pace.watchdog();
    long now = clock.getAsLong();
    long due = pace.plan(now);
    while (!stopping && now < due) {
      sleep(due - now);
      now = clock.getAsLong();
      due = pace.dueOnWaking(now);
    }
    if (stopping) {
      watchdog.stop(now);
      return false;
    }
    watchdog.look(due, now);
    schedulers.followLeads();
    crew.afterLook(due);
    for (var question = questions.poll(); question != null; question = questions.poll()) {
      watchdog.ask(question::add);
    }
    return true;
  }

  /** The heap may be full just now, so even the report can fail. The next step tries again. */
  private void survive(Throwable failure) {
    try {
      health.error("watchdog", failure);
    } catch (Throwable ignored) {
      // Nothing more can be done about it.
    }
    sleep(step);
  }

  private static void sleep(long nanos) {
    // An application may interrupt every thread, which would make parking spin.
    Thread.interrupted();
    LockSupport.parkNanos(nanos);
  }
}
