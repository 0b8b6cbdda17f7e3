package dev.loopwatch.core.probe;

import dev.loopwatch.core.evidence.Slice;
import dev.loopwatch.core.stack.JdkActivity;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes a scheduler look like a loop, which is behind while work waits and its threads are held. A
 * loop writes its own probe, and the watchdog writes this one.
 */
public final class SchedulerProbe {
  /** Threads that get through their tasks faster than this are not held, only outrun. */
  private static final long HOLDING_TASK_NANOS = 1_000_000;

  private final Scheduler scheduler;
  private final WitnessSearches searches;
  private final long thresholdNanos;
  private final Witness witness;

  private Scheduler.Load load = Scheduler.Load.keepingUp(List.of(), 1);
  private long lookedAt;
  private long activeNanos;
  private long waitingSince = Scheduler.NOTHING_WAITS;

  /** The last look at which its threads were not held, and the tasks taken by then. */
  private long freeAt;

  private long countedFrom;
  private long takenBefore;
  private long cpu = Slice.UNKNOWN;
  private long restedAt;

  SchedulerProbe(Scheduler scheduler, RecentSearches searches, long thresholdNanos) {
    this.scheduler = scheduler;
    this.searches = new WitnessSearches(scheduler, searches);
    this.thresholdNanos = thresholdNanos;
    this.witness = new Witness(2 * thresholdNanos);
  }

  /** Reads the scheduler, and writes what it finds into its {@code loop}. */
  public void look(LoopProbe loop, long now, ToLongFunction<Thread> cpuClock) {
    long previous = Math.max(lookedAt, loop.foundAt());
    boolean waitedBefore = waitingSince != Scheduler.NOTHING_WAITS;
    lookedAt = now;
    load = scheduler.look(now);
    activeNanos += Math.max(0, now - previous) * busyThreads() / load.size();
    if (load.waitingSince() == Scheduler.NOTHING_WAITS || load.busy().isEmpty()) {
      waitingSince = Scheduler.NOTHING_WAITS;
      freeAt = now;
      witness.dismiss();
      loop.standIn(activeNanos, LoopProbe.WAITING);
      return;
    }
    waitingSince = Math.min(now, Math.max(load.waitingSince(), loop.foundAt()));
    if (!waitedBefore) {
      beginCounting(now);
      restedAt = previous;
      freeAt = previous;
      cpu = Slice.UNKNOWN;
    }
    // The clock since the last look is the outgoing witness's, and so must the search be.
    Thread outgoing = witness.thread();
    boolean inOneSearch =
        outgoing != null
            && load.busy().contains(outgoing)
            && searches.follow(outgoing, loop.callbacks(), cpuClock);
    Thread chosen = witness.choose(load.busy(), now, cpuClock);
    if (!chosen.equals(outgoing)) {
      searches.follow(chosen, loop.callbacks(), cpuClock);
    }
    searches.expect(Witness.after(chosen, load.busy()), cpuClock);
    if (scheduler.isMadeForComputing()
        ? onlyComputes(previous, now, witness.cpu(cpuClock), inOneSearch)
        : isOutrun(now)) {
      freeAt = now;
      beginCounting(now);
    }
    loop.standIn(activeNanos, now);
  }

  public Scheduler.Load load() {
    return load;
  }

  /** Returns the thread whose clocks stand for all, while work waits. */
  public @Nullable Thread witness() {
    return witness.thread();
  }

  public int busyThreads() {
    return Math.min(load.busy().size(), load.size());
  }

  /** Returns when the oldest work became ready that has no thread. */
  public long waitingSince() {
    return waitingSince;
  }

  /** Returns since when that work has waited for threads that are held. */
  public long heldSince() {
    return Math.max(waitingSince, freeAt);
  }

  /** Returns the CPU time that the witness's regex search was seen to take before its turn. */
  public long searchHeadStart() {
    return searches.headStart();
  }

  // Called by any thread.

  public boolean isMadeForComputing() {
    return scheduler.isMadeForComputing();
  }

  public boolean borrowsThreads() {
    return scheduler.borrowsThreads();
  }

  public @Nullable Thread borrowed() {
    return scheduler.borrowed();
  }

  long handovers() {
    return scheduler.handovers();
  }

  public boolean owns(Thread thread) {
    return scheduler.owns(thread);
  }

  /** Returns a number that changes when a thread begins a regex search. */
  public long searchesBy(Thread runner) {
    return searches.numberBy(runner);
  }

  /** Returns whether the last regex search of {@code runner} is the one that the last look saw. */
  public boolean followsSearchOf(Thread runner) {
    return searches.isStillTheLastOf(runner);
  }

  /**
   * Takes a stack of {@code runner}, which says nothing of a search that began after it.
   *
   * @param searchesBefore what {@link #searchesBy} said before it was taken
   */
  public void shows(Thread runner, List<StackTraceElement> frames, long searchesBefore) {
    if (!frames.isEmpty() && frames.stream().noneMatch(JdkActivity::searches)) {
      searches.end(runner, searchesBefore);
    }
  }

  Scheduler scheduler() {
    return scheduler;
  }

  @Nullable Thread runner() {
    Thread thread = witness.thread();
    return thread == null ? null : scheduler.occupantOf(thread);
  }

  long cpu(ToLongFunction<Thread> cpuClock) {
    return witness.cpu(cpuClock);
  }

  private void beginCounting(long now) {
    countedFrom = now;
    takenBefore = load.tasksTaken();
  }

  private boolean isOutrun(long now) {
    long taken = load.tasksTaken() - takenBefore;
    return taken > load.size() && taken * HOLDING_TASK_NANOS > (now - countedFrom) * load.size();
  }

  /** Some computing between two waits is part of a hold. The stall's account sorts it out. */
  private boolean onlyComputes(long previous, long now, long cpuNow, boolean inOneSearch) {
    boolean known = cpu >= 0 && cpuNow >= 0;
    boolean computed = known && !inOneSearch && 2 * (cpuNow - cpu) >= now - previous;
    cpu = cpuNow;
    if (known && !computed) {
      restedAt = now;
    }
    return computed && (restedAt <= freeAt || now - restedAt >= thresholdNanos);
  }
}
