package dev.loopwatch.core.measure;

import dev.loopwatch.core.event.Interval;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.event.Summary;
import dev.loopwatch.core.evidence.Evidence;
import dev.loopwatch.core.evidence.Pause;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.evidence.Work;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.policy.Warmup;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.sample.PoolSampler;
import dev.loopwatch.core.sample.Sampler;
import dev.loopwatch.core.sample.StackAllowance;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Looks at every loop from outside, step after step. One thread calls it, and gives it the time.
 */
public final class Watchdog {
  private static final int MAX_SAMPLES_PER_LOOK = 1000;

  /** A nap that is cut short costs a wake-up, so one begins only after this many idle steps. */
  private static final int IDLE_STEPS_BEFORE_NAP = 10;

  // An interval ends early rather than hold more than these, however long it is set to be.
  static final int MAX_ENDED_LOOPS = 64;
  static final int MAX_FINISHED_STALLS = 1024;

  private final WatchSettings settings;
  private final Loops loops;
  private final Machine machine;
  private final ToLongFunction<Thread> cpuClock;
  private final Sampler sampler;
  private final Warmup warmup;
  private final Health health;
  private final Consumer<Finding> findings;
  private final long start;
  private final long napNanos;
  private final PauseDetector pauses;
  private final IntervalEnds intervalEnds;
  private final LoadingGauge loadingGauge = new LoadingGauge();
  private final WatchedLoops watched;
  private final SchedulerPools schedulerPools;

  private long previousLook;
  private long napsFrom;
  private long samplesSoFar;
  private long nextSample;
  private int finishedStalls;

  /**
   * Makes a watchdog on the thread that will call it.
   *
   * @param findings must not wait
   * @param start when the first loop was found
   */
  public Watchdog(
      WatchSettings settings,
      Loops loops,
      Machine machine,
      Sampler sampler,
      PoolSampler poolSampler,
      Warmup warmup,
      Health health,
      Consumer<Finding> findings,
      long start) {
    this.settings = settings;
    this.loops = loops;
    this.machine = machine;
    this.cpuClock = machine::cpu;
    this.sampler = sampler;
    this.watched = new WatchedLoops(loops, this::newView, health);
    this.schedulerPools = new SchedulerPools(poolSampler);
    this.warmup = warmup;
    this.health = health;
    this.findings = findings;
    this.start = start;
    this.napNanos = settings.nap(poolSampler.lookNanos());
    this.pauses = new PauseDetector(machine, settings.step(), start);
    this.previousLook = start;
    this.nextSample = start + settings.resolution();
    this.intervalEnds = new IntervalEnds(start, settings.interval(), warmup, machine);
  }

  /**
   * Loads what the first stall needs, which would otherwise cost it time, or fail on a full heap.
   */
  public static List<Class<?>> classesOfAStall() {
    return List.of(
        Lag.class,
        Work.class,
        Evidence.class,
        Finding.Behind.class,
        Finding.Stage.class,
        Finding.CaughtUp.class,
        Finding.Paused.class,
        Pause.class,
        Sample.class,
        Summary.Builder.class,
        TaskBacklog.Note.class);
  }

  /** Takes one look. The watchdog meant to be awake at {@code due}. */
  public void look(long due, long now) {
    if (!watched.schedulers().isEmpty()) {
      readSchedulers(now);
    }
    boolean stayedIdle = watched.allStayedIdle();
    if (!stayedIdle) {
      napsFrom = now + IDLE_STEPS_BEFORE_NAP * settings.step();
    }
    // The watchdog wakes to cold caches, so an idle service pays for each line that runs.
    if (now < intervalEnds.due() && stayedIdle && pauses.isCalm(previousLook, now)) {
      previousLook = now;
      samplesSoFar += takeSamplesDue(now);
    } else {
      lookClosely(due, now);
    }
  }

  /** Says for how long it meant to sleep before its next look, which is no pause. */
  void meantToSleep(long nanos) {
    pauses.meantToSleep(nanos);
  }

  /** Returns an instant until which no look is needed, unless a loop leaves its poll. */
  long mayRestUntil() {
    // A scheduler has no hook with which to end a nap.
    boolean mayNap =
        previousLook >= Math.max(napsFrom, machine.ownPauses().settledAt())
            && watched.schedulers().isEmpty()
            && watched.allStayedIdle();
    return mayNap ? Math.min(previousLook + napNanos, intervalEnds.due()) : previousLook;
  }

  /** Has the stalls in progress handed to {@code answer}, as far as they have got. */
  public void ask(Consumer<List<Stall>> answer) {
    watched.reportSoFar(previousLook);
    findings.accept(new Finding.Question(answer));
  }

  /** Takes a last look, and reports what is still open. */
  public void stop(long now) {
    addNewLoops();
    lookAtLoops(now, now, true);
    watched.stop(now);
    closeInterval(now);
  }

  private void readSchedulers(long now) {
    for (LoopProbe loop : watched.schedulers()) {
      try {
        if (!loops.isLeftAlone(loop)) {
          Objects.requireNonNull(loop.scheduler()).look(loop, now, cpuClock);
        }
      } catch (RuntimeException | LinkageError failure) {
        loops.leaveAlone(loop.framework().name());
        health.error(loop.framework().name() + " schedulers", "not watched, since " + failure);
      }
    }
    schedulerPools.look(watched.schedulers(), now);
  }

  private void lookClosely(long due, long now) {
    addNewLoops();
    followWarmup(now);
    intervalEnds.followPhases();
    boolean closing = now >= intervalEnds.due();
    lookAtLoops(due, now, closing);
    sampler.sample(watched.behind(), now);
    sampler.sampleBusy(watched.busy(), now);
    if (closing) {
      closeInterval(now);
    }
  }

  private void lookAtLoops(long due, long now, boolean idleOnesToo) {
    long previous = previousLook;
    previousLook = now;
    long samples = takeSamplesDue(now);
    long weight = samples / MAX_SAMPLES_PER_LOOK + 1;
    if (previous == start) {
      pauses.ofAttach().forEach(pause -> tell(pause, false));
    }
    Pause pause = pauses.check(previous, due, now, watched::stillness);
    long paused = pause == null ? 0 : pause.nanos();
    boolean loading = loadingGauge.isLoading(now, machine.classesLoaded(), paused);
    if (pause != null && !watched.isEmpty()) {
      tell(pause, loading);
    }
    Look look =
        new Look(
            previous,
            now,
            samplesSoFar,
            (int) (samples / weight),
            weight,
            settings.resolution(),
            pause,
            pauses.heldNanos(),
            loading,
            StackAllowance.among(watched.behind().size()));
    samplesSoFar = look.samplesAfter();
    watched.look(look, idleOnesToo || pause != null);
  }

  private void tell(Pause pause, boolean loading) {
    boolean isOwn = pause.by() != null && pause.gcNanos() < pause.nanos() / 2;
    if (isOwn || pause.nanos() >= settings.threshold()) {
      report(new Finding.Paused(pause, loading));
    }
  }

  private void report(Finding finding) {
    findings.accept(finding);
    boolean mayFinish =
        finding instanceof Finding.Paused
            || (finding instanceof Finding.Behind lag && lag.stage().endsLag());
    if (mayFinish && ++finishedStalls == MAX_FINISHED_STALLS) {
      intervalEnds.endAt(previousLook);
    }
  }

  private long takeSamplesDue(long now) {
    long samples = now < nextSample ? 0 : (now - nextSample) / settings.resolution() + 1;
    nextSample += samples * settings.resolution();
    return samples;
  }

  private void followWarmup(long now) {
    if (!warmup.awaitsWork()) {
      return;
    }
    for (LoopProbe loop : watched.probes()) {
      if (loop.hasWorked(now)) {
        warmup.workSeenAt(now);
        return;
      }
    }
    warmup.idleSince(start);
  }

  private WatchedLoop newView(LoopProbe loop) {
    return new WatchedLoop(loop, loops, settings, machine, this::report, samplesSoFar);
  }

  private void addNewLoops() {
    if (watched.isUpToDate()) {
      return;
    }
    watched.update();
    if (Lists.those(watched.probes(), loop -> !loop.isAlive()).size() >= MAX_ENDED_LOOPS) {
      intervalEnds.endAt(previousLook);
    }
  }

  private void closeInterval(long now) {
    long began = intervalEnds.beginNext(now);
    Instant end = machine.wallClockAt(now);
    Instant wallBegan = end.minusNanos(now - began);
    List<Interval> intervals = new ArrayList<>(watched.probes().size());
    watched.closeIntervals(
        now,
        began,
        wallBegan,
        (loop, interval) -> {
          intervals.add(interval);
          schedulerPools.add(loop, interval, now);
        });
    Set<LoopProbe> stillBehind = watched.reportSoFar(previousLook);
    finishedStalls = 0;
    findings.accept(
        new Finding.IntervalEnded(
            wallBegan,
            end,
            (now - began) / 1e6,
            began < warmup.end(),
            began < machine.ownPauses().settledAt(),
            intervals,
            watched.schedulers().stream().map(LoopProbe::name).collect(Collectors.toSet()),
            schedulerPools.close(wallBegan, (now - began) / 1e6),
            stillBehind));
  }
}
