package dev.loopwatch.agent.watch;

import dev.loopwatch.agent.diagnose.Sample;
import dev.loopwatch.agent.inspect.Clocks;
import dev.loopwatch.export.Phase;
import java.util.EnumMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one loop writes of itself for the watchdog to read.
 *
 * <p>The loop's thread is the only writer, but for the few fields that say otherwise. It takes no
 * lock, allocates only when it was slow, and reads the clock once a callback: one callback's end is
 * the next one's start. Plain fields are published by the release store that follows them, to
 * {@code begun}, {@code mark} or {@code awaySince}. A reader may see newer values of some than of
 * others, which blurs a count by one callback. What must be exact is in one word, or in a {@link
 * Span}.
 */
public final class LoopState {
  /** The value of {@link #awaySince} in poll. It is later than any instant. */
  static final long WAITING = Long.MAX_VALUE;

  /** A poll with events ready returns well within this. */
  private static final long IDLE_WAIT_NANOS = 200_000;

  private static final long SILENCE_NANOS = 10_000_000;
  private static final int MAX_UNREAD_SPANS = 256;

  /** Stands for the selector of a loop that was found in poll. */
  private static final Object ANY_SELECTOR = new Object();

  private final Thread thread;
  private final String name;
  private final String framework;
  private final LongSupplier clock;
  private final long thresholdNanos;
  private final long foundAt;

  private final AtomicLong awaySince;

  /** The latest reading of the clock. */
  private final AtomicLong mark;

  /** In poll, all active time so far. Away from it, the complement of all the other time. */
  private final AtomicLong ledger;

  private final AtomicLong begun = new AtomicLong();
  private final Queue<Span> longSpans = new ConcurrentLinkedQueue<>();

  /** An array by phase underneath, so a reader's get is safe beside a put. */
  private final EnumMap<Phase, DurationCounts> durations = new EnumMap<>(Phase.class);

  // The watchdog resets these two. A race can only move a maximum into the neighbouring interval.
  private final AtomicLong longestAway = new AtomicLong();
  private final AtomicLong deepestTick = new AtomicLong();

  // The watchdog sets the first to ask for the second, and takes that.
  private volatile boolean queueingStackWanted;
  private final AtomicReference<@Nullable Throwable> queueingStack = new AtomicReference<>();

  private volatile boolean ending;
  private int tid;
  private @Nullable Queue<?> taskQueue;

  // For Loops.isOwnSelector.
  @Nullable Object selector;
  int selectorStackSize = Integer.MAX_VALUE;

  // The poll.
  private boolean waiting;
  private boolean mayWait;
  private @Nullable Object waitingOn;
  private long activeNanos;

  // The callback that runs, or ran last.
  private int nesting;
  private Phase phase = Phase.POLL;
  private @Nullable Class<?> callbackClass;
  private @Nullable Pattern pattern;
  private int inputLength;
  private long searches;

  // Running counts, and their values when the loop last left poll.
  private long tasks;
  private long slowNanos;
  private long requeuers;
  private long lastRequeuer;
  private long idleWaits;
  private long begunBefore;
  private long slowNanosBefore;
  private long requeuersBefore;
  private long spanTickDepth;
  private @Nullable Callback spanSlowest;

  // The latest long time between two readings of the clock.
  private long silenceStart;
  private long silenceEnd;

  LoopState(
      Thread thread, String name, LoopShapes.Shape shape, LongSupplier clock, long thresholdNanos) {
    this.thread = thread;
    this.name = name;
    this.framework = shape.framework();
    this.clock = clock;
    this.thresholdNanos = thresholdNanos;
    this.tid = thread == Thread.currentThread() ? Clocks.currentTid() : 0;
    this.foundAt = clock.getAsLong();
    this.waiting = shape.polling();
    this.waitingOn = framework.equals(LoopShapes.BUNDLED) ? null : ANY_SELECTOR;
    this.mark = new AtomicLong(foundAt);
    this.awaySince = new AtomicLong(waiting ? WAITING : foundAt);
    this.ledger = new AtomicLong(waiting ? 0 : ~foundAt);
  }

  public String name() {
    return name;
  }

  public String framework() {
    return framework;
  }

  Thread thread() {
    return thread;
  }

  // Called by the loop's thread.

  /** A poll inside a callback, or inside another poll, is not the loop's. */
  boolean mayPoll() {
    return nesting == 0 && (!waiting || ending || waitingOn == ANY_SELECTOR);
  }

  void pollBegin(@Nullable Object polled, boolean blocking) {
    if (mayPoll()) {
      if (!waiting) {
        enterPoll();
      } else if (ending) {
        ending = false;
      }
      waitingOn = polled;
      mayWait = blocking;
    }
  }

  void pollEnd(@Nullable Object polled) {
    if (waiting && !ending && (polled == waitingOn || waitingOn == ANY_SELECTOR)) {
      leavePoll();
    }
  }

  void iteration() {
    if (nesting == 0 && !waiting) {
      pollBegin(null, false);
      leavePoll();
    }
  }

  void ending() {
    if (nesting == 0) {
      pollBegin(null, true);
      ending = true;
    }
  }

  void callbackBegin(@Nullable Object callback, Phase newPhase, long tickDepth) {
    if (nesting > 0) {
      nesting++;
      return;
    }
    if (callback == null || (waiting && !resumed(newPhase))) {
      return;
    }
    // Storing a reference costs a collector's barrier, and most often it is the same one.
    if (phase != newPhase) {
      phase = newPhase;
    }
    if (callbackClass != callback.getClass()) {
      callbackClass = callback.getClass();
    }
    if (tickDepth > 0) {
      spanTickDepth = Math.max(spanTickDepth, tickDepth);
      raise(deepestTick, tickDepth);
    } else if (newPhase == Phase.TASK) {
      tasks++;
    }
    nesting = 1;
    begun.setRelease(begun.getPlain() + 1);
  }

  /** An end can come with no beginning, from a callback that ran when the loop was found. */
  void callbackEnd() {
    if (nesting == 0 || --nesting > 0) {
      return;
    }
    long start = mark.getPlain();
    long nanos = readClock() - start;
    DurationCounts counts = durations.get(phase);
    if (counts == null) {
      counts = new DurationCounts();
      durations.put(phase, counts);
    }
    counts.record(nanos);
    if (nanos >= thresholdNanos / 2) {
      slowNanos += nanos;
      spanSlowest = slowerOf(spanSlowest, nanos);
    }
  }

  void queued(@Nullable Object runner) {
    if (nesting > 0 && (runner == null || runner == thread)) {
      if (lastRequeuer != begun.getPlain()) {
        lastRequeuer = begun.getPlain();
        requeuers++;
      }
      if (queueingStackWanted) {
        queueingStackWanted = false;
        queueingStack.set(new Throwable());
      }
    }
  }

  void turnsTo(@Nullable Object queue) {
    if (queue != taskQueue && nesting == 0) {
      taskQueue = (Queue<?>) queue;
    }
  }

  void regexBegin(@Nullable Object newPattern, int length) {
    if (pattern != newPattern) {
      pattern = (Pattern) newPattern;
    }
    inputLength = length;
    searches++;
  }

  /** A callback ends a poll that began before the hooks were in, but not a shutdown. */
  private boolean resumed(Phase newPhase) {
    if (ending) {
      // A thread may run one bundled loop after another, and each begins with its script.
      if (newPhase != Phase.MAIN) {
        return false;
      }
      ending = false;
    }
    leavePoll();
    return true;
  }

  private void enterPoll() {
    long start = awaySince.getPlain();
    long now = readClock();
    activeNanos += now - start;
    waiting = true;
    raise(longestAway, now - start);
    ledger.setRelease(activeNanos);
    try {
      // Before awaySince, so that whoever finds the loop back in poll also finds the span.
      if (now - start >= thresholdNanos && longSpans.size() < MAX_UNREAD_SPANS) {
        longSpans.add(spanUntil(start, now));
        readClock();
      }
    } finally {
      awaySince.setRelease(WAITING);
    }
  }

  private void leavePoll() {
    if (tid == 0) {
      // Only its own thread can learn the id of a loop that was found from outside.
      int own = Clocks.currentTid();
      tid = own == 0 ? -1 : own;
    }
    long pollStart = mark.getPlain();
    long now = readClock();
    if (mayWait && now - pollStart >= IDLE_WAIT_NANOS) {
      idleWaits++;
    }
    waiting = false;
    begunBefore = begun.getPlain();
    slowNanosBefore = slowNanos;
    requeuersBefore = requeuers;
    spanTickDepth = 0;
    spanSlowest = null;
    ledger.setRelease(~(now - activeNanos));
    awaySince.setRelease(now);
  }

  private long readClock() {
    long previous = mark.getPlain();
    long now = Math.max(clock.getAsLong(), previous);
    if (now - previous >= SILENCE_NANOS) {
      silenceStart = previous;
      silenceEnd = now;
    }
    mark.setRelease(now);
    return now;
  }

  private static void raise(AtomicLong maximum, long value) {
    if (value > maximum.getOpaque()) {
      maximum.setOpaque(value);
    }
  }

  private @Nullable Callback slowerOf(@Nullable Callback other, long nanos) {
    Class<?> type = callbackClass;
    return type == null || (other != null && other.nanos() >= nanos)
        ? other
        : Callback.of(phase, type, nanos);
  }

  // Called by the watchdog and the sampler.

  long foundAt() {
    return foundAt;
  }

  /** Returns the operating system's id of the thread, or 0 if it is unknown. */
  int tid() {
    return Math.max(tid, 0);
  }

  /** Returns when the loop left poll, or {@link #WAITING}. */
  long awaySince() {
    return awaySince.getAcquire();
  }

  /** Returns when the loop last gave a sign of life. */
  long lastSeen() {
    return mark.getAcquire();
  }

  boolean isEnding() {
    return ending;
  }

  long activeNanos(long now) {
    long word = ledger.getAcquire();
    return word >= 0 ? word : now - ~word;
  }

  /** Returns the next finished span that reached the threshold. */
  @Nullable Span takeLongSpan() {
    return longSpans.poll();
  }

  /** Describes the span that began at {@code start} and is the loop's latest. */
  Span spanUntil(long start, long end) {
    Totals before = new Totals(begunBefore, slowNanosBefore, requeuersBefore, idleWaits);
    // Time that no hook accounts for is one callback too: one that began before the attach.
    long running = end - lastSeen();
    boolean slow = running >= thresholdNanos / 2;
    Totals after =
        new Totals(begun.getAcquire(), slowNanos + (slow ? running : 0), requeuers, idleWaits);
    return new Span(
        start,
        end,
        before,
        after,
        spanTickDepth,
        slow && nesting > 0 ? slowerOf(spanSlowest, running) : spanSlowest);
  }

  Totals totals() {
    return new Totals(begun.getAcquire(), slowNanos, requeuers, idleWaits);
  }

  long tasksTaken() {
    return tasks;
  }

  int tasksQueued() {
    Queue<?> queue = taskQueue;
    return queue == null ? 0 : queue.size();
  }

  boolean inCallback() {
    return begun.getAcquire() > 0 && nesting > 0;
  }

  /** Returns the callback that runs or, if none does, the last that ran since poll. */
  @Nullable Callback latestCallback() {
    return begun.getAcquire() == begunBefore ? null : slowerOf(null, 0);
  }

  /** Returns the last regex search to begin. */
  Sample.@Nullable Match latestMatch() {
    Pattern latest = pattern;
    return latest == null ? null : new Sample.Match(latest.pattern(), inputLength, searches);
  }

  /**
   * Returns the longest part of the time between two instants with no sign of life from the loop.
   */
  long longestSilence(long from, long to) {
    long open = to - Math.max(lastSeen(), from);
    long closed = Math.min(silenceEnd, to) - Math.max(silenceStart, from);
    return Math.max(0, Math.max(open, closed));
  }

  long takeLongestAway() {
    return longestAway.getOpaque() == 0 ? 0 : longestAway.getAndSet(0);
  }

  long takeDeepestTick() {
    return deepestTick.getOpaque() == 0 ? 0 : deepestTick.getAndSet(0);
  }

  @Nullable DurationCounts durations(Phase of) {
    return durations.get(of);
  }

  /** Takes the stack that was asked for last time, and asks for another or not. */
  @Nullable Throwable takeQueueingStack(boolean wantAnother) {
    queueingStackWanted = wantAnother;
    return queueingStack.getAndSet(null);
  }
}
