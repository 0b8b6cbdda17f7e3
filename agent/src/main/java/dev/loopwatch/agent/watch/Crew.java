package dev.loopwatch.agent.watch;

import dev.loopwatch.agent.weave.EntryLines;
import dev.loopwatch.core.diagnose.PoolDiagnosis;
import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Offender;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.measure.Machine;
import dev.loopwatch.core.measure.WatchSettings;
import dev.loopwatch.core.measure.Watchdog;
import dev.loopwatch.core.policy.Warmup;
import dev.loopwatch.core.probe.GcRequests;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.sample.Camera;
import dev.loopwatch.core.sample.Capturer;
import dev.loopwatch.core.sample.PoolSampler;
import dev.loopwatch.core.sample.Sampler;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stall.Round;
import dev.loopwatch.core.stall.StallReporter;
import dev.loopwatch.core.stall.StallWriter;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The threads that do the watchdog's slow work, and the wiring between them and it. */
final class Crew {
  private static final long STOP_MILLIS = 100;

  private final WatchSettings settings;
  private final Warmup warmup;
  private final Loops loops;
  private final GcRequests gcRequests;
  private final LongSupplier clock;
  private final Health health;
  private final Watch.Host host;
  private final BooleanSupplier stopping;
  private final JobThread samplerThread;

  /**
   * Does what is slow the first time, and would cost a stall its stacks on the sampler's thread.
   */
  private final JobThread studentThread;

  private final DiagnosisThread diagnosis;
  private volatile @Nullable PoolWatch poolWatch;
  private volatile @Nullable Preparation preparation;

  // Written by the diagnosis thread.
  private boolean rehearsed;

  Crew(
      WatchSettings settings,
      Warmup warmup,
      Loops loops,
      GcRequests gcRequests,
      LongSupplier clock,
      Health health,
      Watch.Host host,
      BooleanSupplier stopping) {
    this.settings = settings;
    this.warmup = warmup;
    this.loops = loops;
    this.gcRequests = gcRequests;
    this.clock = clock;
    this.health = health;
    this.host = host;
    this.stopping = stopping;
    this.samplerThread = new JobThread("sampler", health);
    this.studentThread = new JobThread("student", health);
    this.diagnosis = new DiagnosisThread(studentThread, health);
  }

  JobThread student() {
    return studentThread;
  }

  void start() {
    samplerThread.start();
    studentThread.start();
    diagnosis.thread().start();
  }

  /** Waits for the last records until {@code System.nanoTime} reaches a deadline. */
  void stop(long reportedBy) throws InterruptedException {
    diagnosis.finish(reportedBy);
    List<JobThread> helpers = List.of(diagnosis.thread(), samplerThread, studentThread);
    helpers.forEach(JobThread::beginStop);
    for (JobThread helper : helpers) {
      helper.awaitStop(STOP_MILLIS);
    }
  }

  /** The watchdog's thread calls it, and again if it fails. */
  Watchdog newWatchdog(long start) {
    Machine machine =
        new RealMachine(
            host.clocks(),
            clock,
            host.ownPauses(),
            gcRequests,
            host::collectedOnRequest,
            studentThread);
    AppCode app = host.appCode();
    // Made when first needed, it would cost a short stall during the start its only stack.
    Camera camera = host.camera();
    Capturer capturer =
        new Capturer(camera, loops, app, this::studySoon, clock, machine::cpu, host::gripOn);
    Sampler sampler = new Sampler(capturer, samplerThread);
    PoolSampler pools =
        new PoolSampler(
            host.poolWaitLimit(), sampler, camera, this::studySoon, clock, machine::cpu);
    poolWatch = new PoolWatch(pools, host::pools, samplerThread);
    Watchdog watchdog =
        new Watchdog(
            settings,
            loops,
            machine,
            sampler,
            pools,
            warmup,
            health,
            diagnosis.feed(() -> newReporter(app, machine)),
            start);
    preparation =
        new Preparation(
            start,
            machine::classesLoaded,
            host::hooksNeedTrackers,
            studentThread::executeSurely,
            host::prepare);
    host.startExporting();
    return watchdog;
  }

  /** The watchdog's thread calls it after each look. */
  void afterLook(long due) {
    Objects.requireNonNull(preparation).afterLook(due);
    Objects.requireNonNull(poolWatch).step(due);
  }

  boolean hasBegunToPrepare() {
    Preparation planned = preparation;
    return planned != null && planned.hasBegun();
  }

  List<Offender> poolOffenders(String pool, long spanNanos) {
    PoolWatch pools = poolWatch;
    if (pools == null) {
      return List.of();
    }
    if (settings.takesStacks()) {
      pools.awaitStack(pool, spanNanos, stopping);
    }
    diagnosis.awaitStudy();
    return new PoolDiagnosis(host.appCode(), host.muting()::ignores)
        .of(pools.sampler().samplesOf(pool, spanNanos));
  }

  private StallReporter newReporter(AppCode app, Machine machine) {
    return new StallReporter(
        settings.threshold(),
        app,
        new StallWriter(host.muting(), app, machine::wallClockAt, EntryLines::of),
        host::publish,
        this::roundEnded,
        (loop, from, to, over, waiters) ->
            host.requests().moveWaiters(loop, from, to, over, waiters));
  }

  private void studySoon(List<StackTraceElement> frames) {
    studentThread.execute(() -> host.study(frames));
  }

  private List<Alert> roundEnded(Round round) {
    List<LoopProbe> all = loops.all();
    if (!rehearsed && !stopping.getAsBoolean() && !all.isEmpty()) {
      rehearsed = true;
      studentThread.execute(() -> Rehearsal.run(host, all.get(0), health));
    }
    return host.round(round);
  }
}
