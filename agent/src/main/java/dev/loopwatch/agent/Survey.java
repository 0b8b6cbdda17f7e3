package dev.loopwatch.agent;

import dev.loopwatch.agent.frameworks.FrameworkHooks;
import dev.loopwatch.core.coverage.Coverage;
import dev.loopwatch.core.coverage.SeenThread;
import dev.loopwatch.core.coverage.SeenThread.Measured;
import dev.loopwatch.core.event.Gap;
import dev.loopwatch.core.event.Groups;
import dev.loopwatch.core.event.Interval;
import dev.loopwatch.core.event.Unmeasured;
import dev.loopwatch.core.guard.Threads;
import dev.loopwatch.core.measure.Finding;
import dev.loopwatch.core.options.Options;
import dev.loopwatch.core.pool.Pools;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.probe.SchedulerProbe;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/**
 * Shows {@link Coverage} the real JVM. It rests until there is a service to look at, so that a
 * batch job or a build pays nothing for it.
 */
final class Survey {
  private final Options options;
  private final boolean attached;
  private final Loops loops;
  private final Rounds rounds;
  private final FrameworkHooks hooks;
  private final Outputs outputs;
  private final long born = System.nanoTime();
  private volatile boolean serves;
  private volatile @Nullable List<LoopProbe> loopsAtStop;

  // Guarded by this.
  private @Nullable Coverage coverage;

  Survey(
      Options options,
      boolean attached,
      Loops loops,
      Rounds rounds,
      FrameworkHooks hooks,
      Outputs outputs) {
    this.options = options;
    this.attached = attached;
    this.loops = loops;
    this.rounds = rounds;
    this.hooks = hooks;
    this.outputs = outputs;
  }

  /** Notes that the calling thread has accepted a connection. It never blocks. */
  void accepted() {
    if (!serves && Threads.isApplications(Thread.currentThread())) {
      serves = true;
    }
  }

  void measured(Finding.IntervalEnded ended) {
    for (Interval interval : ended.loops()) {
      if (ended.schedulers().contains(interval.loop())) {
        coverage().sawScheduler();
      } else {
        coverage().sawLoop(interval.loop());
      }
    }
  }

  void tick() {
    if (isNeeded()) {
      coverage().tick(System.nanoTime() - born);
    }
  }

  Unmeasured current() {
    try {
      return coverage().current();
    } catch (LinkageError brokenForGood) {
      // A class that first loads on a full heap stays unusable. The rest of a status must not fail
      // with it.
      outputs.health().error("survey", brokenForGood);
      return Unmeasured.NOTHING;
    }
  }

  /** Call it before the watchdog stops, which lets go of loops that were measured to the end. */
  void keepLoops() {
    loopsAtStop = loops.all();
  }

  void finish() {
    if (isNeeded()) {
      coverage().finish(System.nanoTime() - born);
    }
  }

  private List<LoopProbe> watched() {
    return Objects.requireNonNullElse(loopsAtStop, loops.all());
  }

  private synchronized boolean isNeeded() {
    return coverage != null
        || serves
        || attached
        || !watched().isEmpty()
        || !options.loops().isEmpty()
        || !options.unwatch().isEmpty()
        || hooks.hasFailures();
  }

  private synchronized Coverage coverage() {
    if (coverage == null) {
      coverage = new Coverage(new RealSight(), options.loops(), attached, outputs::publish);
    }
    return coverage;
  }

  private final class RealSight implements Coverage.Sight {
    @Override
    public List<SeenThread> threads() {
      Pools pools = rounds.pools();
      // A pool is named after its threads, also those that have had no job yet.
      Set<String> poolNames = new HashSet<>(pools.names());
      Set<Thread> ofLoops = new HashSet<>();
      List<SchedulerProbe> schedulers = new ArrayList<>();
      for (LoopProbe loop : watched()) {
        if (loops.isLeftAlone(loop)) {
          continue;
        }
        SchedulerProbe scheduler = loop.scheduler();
        if (scheduler == null) {
          ofLoops.add(loop.thread());
        } else {
          schedulers.add(scheduler);
        }
      }
      List<SeenThread> seen = new ArrayList<>();
      for (Thread thread : Threads.all()) {
        if (Threads.isApplications(thread)) {
          Measured measured = Measured.NOT;
          if (ofLoops.contains(thread)) {
            measured = Measured.AS_LOOP;
          } else if (poolNames.contains(Groups.of(thread.getName()))
              || schedulers.stream().anyMatch(scheduler -> scheduler.owns(thread))) {
            measured = Measured.IN_POOL_OR_SCHEDULER;
          }
          boolean inExecutor =
              measured != Measured.AS_LOOP
                  && (thread instanceof ForkJoinWorkerThread || pools.hasExecutor(thread));
          seen.add(new SeenThread(Loops.shortName(thread), inExecutor, measured));
        }
      }
      return seen;
    }

    @Override
    public List<Gap> frameworksOff() {
      List<Gap> off = new ArrayList<>();
      for (String name : options.unwatch()) {
        off.add(Gap.ofFramework(name, "turned off by unwatch"));
      }
      off.addAll(hooks.failures());
      return off;
    }

    @Override
    public boolean hasLoops() {
      return !watched().isEmpty();
    }

    @Override
    public boolean serves() {
      return serves;
    }
  }
}
