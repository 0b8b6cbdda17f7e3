package dev.loopwatch.core.sample;

import dev.loopwatch.core.event.NoStack;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.evidence.Slice;
import dev.loopwatch.core.probe.CallbackProbe;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.probe.SchedulerProbe;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a loop that is behind needs a stack, and takes delivery of it. The loop's CPU clock
 * and its own count of callbacks cost nothing to read, and tell when it has turned to something
 * that no stack so far can stand for. The watchdog owns it, but for the fields that say otherwise.
 */
public final class SampledLoop {
  /** Stacks come this share of the age apart, so that long stalls cost little more than short. */
  private static final int BACK_OFF = 8;

  private static final long LONGEST_GAP_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** This is in time for a stall's first ongoing record. */
  private static final long OVERDUE_NANOS = TimeUnit.MILLISECONDS.toNanos(750);

  private static final long NEVER = Long.MAX_VALUE;

  /** The last regex search to begin, and for how long it had been the last at the latest look. */
  private record TimedSearch(long number, long since, long nanos) {}

  private final LoopProbe loop;
  private final long thresholdNanos;
  private final long step;
  private final OverloadPace pace;

  // Written by the sampler, or by both in turn.
  private final Queue<Sample> delivered = new ConcurrentLinkedQueue<>();
  private volatile long pendingSince = NEVER;
  private volatile boolean contradicted;
  private volatile int tellingDepth = Camera.WHOLE;

  private volatile TimedSearch search = new TimedSearch(-1, 0, 0);
  private long lagStart = -1;
  private long lagNanos;
  private boolean stalled;
  private long cpu = Slice.UNKNOWN;
  private long cpuSince;
  private long changedAt;
  private long nextAt;
  private long ageWhenAsked;
  private boolean overloaded;
  private NoStack refusal = NoStack.LATE;
  private NoStack reasonIfNoStack = NoStack.UNSAFE;
  private @Nullable Sample last;
  private @Nullable Sample lastStack;

  public SampledLoop(LoopProbe loop, long thresholdNanos, long step) {
    this.loop = loop;
    this.thresholdNanos = thresholdNanos;
    this.step = step;
    this.pace = new OverloadPace(thresholdNanos / 2);
  }

  /**
   * Notes a look at which the loop is behind.
   *
   * @param start when it fell behind
   * @param runningNanos for how long it has been, less the pauses of the process
   * @param isStall whether its delay has reached the threshold
   * @param slowEndedAt when its last slow callback ended
   */
  public void observe(
      long now, long start, long runningNanos, boolean isStall, long cpuNow, long slowEndedAt) {
    if (start > lagStart) {
      beginLag(start);
    }
    lagNanos = runningNanos;
    stalled = isStall && runningNanos >= thresholdNanos;
    if (cpuNow != cpu || cpuNow < 0) {
      changedAt = isLong(now - step - cpuSince) ? Math.max(changedAt, now - step) : changedAt;
      cpu = cpuNow;
      cpuSince = now;
    }
    long callbackStart = loop.heartbeat().latest();
    boolean allQuick = slowEndedAt <= start && !isLong(now - callbackStart);
    long batchNanos = loop.turns().previousBatchNanos();
    overloaded = allQuick && batchNanos >= thresholdNanos && now - start < 2 * batchNanos;
    changedAt = Math.max(changedAt, slowEndedAt);
    changedAt = isLong(now - callbackStart) ? Math.max(changedAt, callbackStart) : changedAt;
    changedAt = isLong(now - cpuSince) ? Math.max(changedAt, cpuSince) : changedAt;
    timeSearch(cpuNow < 0 ? now : cpuNow);
  }

  /** Returns the next sample that has arrived. */
  public @Nullable Sample takeDelivered() {
    Sample sample = delivered.poll();
    if (sample != null && sample.askedAt() >= lagStart) {
      last = sample;
      lastStack = sample.snapshot().hasStack() ? sample : lastStack;
      refusal = sample.snapshot().hasStack() ? NoStack.LATE : reasonIfNoStack;
    }
    return sample;
  }

  /** Lets go of the stacks of a lag that is over. */
  public void forget() {
    last = null;
    lastStack = null;
  }

  /** Tells whether a sample that was asked for before an instant is still on its way. */
  public boolean expectsSampleFrom(long instant) {
    return pendingSince <= instant || !delivered.isEmpty();
  }

  public boolean hasSample() {
    return last != null;
  }

  /** Tells whether a stack has shown that the loop is not where its hooks say. */
  public boolean isContradicted() {
    return contradicted;
  }

  /** Returns why the latest time in need of a stack got none. */
  public NoStack refusal() {
    return refusal;
  }

  @Nullable Need need(long now) {
    if (overloaded) {
      return pace.need(now);
    }
    long age = now - lagStart;
    if (!isLong(age) || (last != null && !last.snapshot().hasStack() && now < nextAt)) {
      return null;
    }
    Sample stack = lastStack;
    if (stack == null) {
      return !stalled ? Need.CHANGE : lagNanos >= OVERDUE_NANOS ? Need.OVERDUE : Need.CULPRIT;
    }
    boolean inSameWait = stack.rested() && stack.restingCpu() == cpu;
    if (!inSameWait && stack.askedAt() < changedAt && isLong(now - changedAt)) {
      return stalled && now - changedAt >= thresholdNanos ? Need.CULPRIT : Need.CHANGE;
    }
    // A loop that has not moved needs no new stack, but the owner of its lock may have.
    if (age >= 2 * ageWhenAsked) {
      return Need.CHANGE;
    }
    return !inSameWait && now >= nextAt ? Need.DETAIL : null;
  }

  /** One freeze of the JVM must not be the reason to risk the next. */
  Urgency urgency(Need need) {
    return !stalled
        ? Urgency.NEAR_STALL
        : need == Need.OVERDUE ? Urgency.LONG_STALL : Urgency.STALL;
  }

  boolean lacksStack() {
    return lastStack == null;
  }

  void refusedByBudget() {
    refusal = NoStack.BUDGET;
  }

  /** {@code reason} is the one to give if the sample comes with no stack. */
  void asked(long now, NoStack reason) {
    reasonIfNoStack = reason;
    pendingSince = now;
    pace.asked(now);
    ageWhenAsked = now - lagStart;
    // Less half a step, so that a look that comes a little early is not passed over.
    nextAt = now + Math.min(ageWhenAsked / BACK_OFF, LONGEST_GAP_NANOS) - step / 2;
  }

  LoopProbe loop() {
    return loop;
  }

  /** Returns how many frames have been enough to name its culprits. */
  int tellingDepth() {
    return tellingDepth;
  }

  // Called by the sampler.

  void setTellingDepth(int depth) {
    tellingDepth = depth;
  }

  Sample.@Nullable Search latestSearch(Thread runner) {
    TimedSearch seen = search;
    CallbackProbe callbacks = loop.callbacks();
    // A scheduler's callbacks hear of a new search only at the next look.
    SchedulerProbe scheduler = loop.scheduler();
    boolean isTheOneTimed =
        (scheduler == null || scheduler.followsSearchOf(runner))
            && callbacks.searches() == seen.number();
    return callbacks.latestSearch(isTheOneTimed ? seen.nanos() : 0);
  }

  void deliver(Sample sample) {
    delivered.add(sample);
  }

  void contradict() {
    contradicted = true;
  }

  void answered() {
    pendingSince = NEVER;
  }

  private void beginLag(long start) {
    lagStart = start;
    pace.beginBatch(start, loop.turns().previousBatchNanos());
    changedAt = start;
    cpuSince = NEVER;
    cpu = Slice.UNKNOWN;
    refusal = NoStack.LATE;
    // Under a steady backlog each lag overlaps the one before.
    if (last != null && last.askedAt() < start) {
      last = null;
    }
    if (lastStack != null && lastStack.askedAt() < start) {
      lastStack = null;
    }
  }

  /** Tells whether something has lasted long enough that it may well become a stall. */
  private boolean isLong(long nanos) {
    return nanos >= thresholdNanos / 2;
  }

  private void timeSearch(long clock) {
    long number = loop.callbacks().searches();
    TimedSearch before = search;
    SchedulerProbe scheduler = loop.scheduler();
    long headStart = scheduler == null ? 0 : scheduler.searchHeadStart();
    long since = number == before.number() ? before.since() : clock - headStart;
    search = new TimedSearch(number, since, clock - since);
  }
}
