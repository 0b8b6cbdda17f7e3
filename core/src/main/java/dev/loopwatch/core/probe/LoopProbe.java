package dev.loopwatch.core.probe;

import dev.loopwatch.core.event.CallbackPhase;
import dev.loopwatch.core.stack.FrameworkFrames;
import java.nio.channels.Selector;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one loop writes of itself for the watchdog to read.
 *
 * <p>The loop's thread is the only writer, but for the few fields that say otherwise. It takes no
 * lock, allocates only when it was slow, and reads the clock at most once a callback: one
 * callback's end is the next one's start. Plain fields are published by the release store that
 * follows them. A reader may see newer values of some than of others, which blurs a count by one
 * callback. What must be exact is in one word, or in a {@link BusySpan}.
 */
public final class LoopProbe implements ThreadTable.Probe {
  /** The value of {@link #awaySince} in poll. It is later than any instant. */
  public static final long WAITING = Long.MAX_VALUE;

  private static final int MAX_UNREAD_SPANS = 256;

  /** Stands for the selector of a loop that was found in poll. */
  private static final Object ANY_SELECTOR = new Object();

  private final Thread thread;
  private final String name;
  private final LoopRecognizer.Shape shape;
  private final long thresholdNanos;
  private final long foundAt;
  private final IntSupplier currentTid;
  private final Nap nap;
  private final Heartbeat heartbeat;
  private final CallbackProbe callbacks;
  private final @Nullable SchedulerProbe scheduler;

  /** If no hook times its callbacks, all between two polls counts as one. */
  private final boolean plain;

  private final AtomicLong awaySince;

  /** In poll, all active time so far. Away from it, the complement of all the other time. */
  private final AtomicLong ledger;

  private final Peak longestAway = new Peak();
  private final Queue<BusySpan> longSpans = new ConcurrentLinkedQueue<>();
  private final Turns turns;
  private volatile boolean ending;
  private int tid;

  /** Set by the watchdog. */
  volatile boolean dropped;

  /** Set before the probe is published, if a thread leads to it. */
  @Nullable Loops owner;

  // For Loops.isOwnSelector.
  volatile @Nullable Object selector;
  int selectorStackSize = Integer.MAX_VALUE;

  private boolean waiting;
  private boolean mayWait;
  private @Nullable Object waitingOn;
  private long activeNanos;

  LoopProbe(
      Thread thread,
      String name,
      LoopRecognizer.Shape shape,
      LongSupplier clock,
      IntSupplier currentTid,
      long thresholdNanos,
      Nap nap,
      @Nullable SchedulerProbe scheduler) {
    this.scheduler = scheduler;
    this.nap = nap;
    this.currentTid = currentTid;
    this.thread = thread;
    this.name = name;
    this.shape = shape;
    this.plain = scheduler == null && !shape.runner().timesCallbacks();
    this.thresholdNanos = thresholdNanos;
    this.tid = thread == Thread.currentThread() ? currentTid.getAsInt() : 0;
    this.heartbeat = new Heartbeat(clock);
    this.callbacks = new CallbackProbe(heartbeat, thresholdNanos / 2);
    this.foundAt = heartbeat.latest();
    this.waiting = shape.polling();
    this.waitingOn = ANY_SELECTOR;
    this.awaySince = new AtomicLong(waiting ? WAITING : foundAt);
    this.ledger = new AtomicLong(waiting ? 0 : ~foundAt);
    this.turns = new Turns(callbacks, awaySince, plain);
  }

  public String name() {
    return name;
  }

  public FrameworkFrames framework() {
    return shape.framework();
  }

  /** Returns what its stack showed when it was found. */
  LoopRecognizer.Shape shape() {
    return shape;
  }

  public boolean isPlain() {
    return plain;
  }

  /** Returns the thread that writes it, or of a scheduler the one that found it. */
  @Override
  public Thread thread() {
    return thread;
  }

  @Override
  public boolean isItsThreads() {
    return scheduler == null;
  }

  /** Returns the scheduler that it stands for, if it is no loop. */
  public @Nullable SchedulerProbe scheduler() {
    return scheduler;
  }

  /** Returns the thread whose stack shows what it does just now. */
  public @Nullable Thread runner() {
    return scheduler == null ? thread : scheduler.runner();
  }

  /** Returns a number that stays the same while the {@link #runner} stays at its work. */
  public long handovers() {
    return scheduler == null ? 0 : scheduler.handovers();
  }

  /** Reads the CPU clock that goes with the {@link #runner}. */
  public long cpu(ToLongFunction<Thread> cpuClock) {
    return scheduler == null ? cpuClock.applyAsLong(thread) : scheduler.cpu(cpuClock);
  }

  public boolean isAlive() {
    return scheduler == null ? thread.isAlive() : !scheduler.scheduler().isClosed();
  }

  public boolean isMadeForComputing() {
    return scheduler != null && scheduler.isMadeForComputing();
  }

  public CallbackProbe callbacks() {
    return callbacks;
  }

  public Turns turns() {
    return turns;
  }

  public Heartbeat heartbeat() {
    return heartbeat;
  }

  // Called by the loop's thread.

  /** A poll inside a callback, or inside another poll, is not the loop's. */
  public boolean mayPoll() {
    return !callbacks.isRunning() && (!waiting || ending || waitingOn == ANY_SELECTOR);
  }

  public void pollBegin(@Nullable Object polled, boolean blocking) {
    if (mayPoll()) {
      if (!waiting) {
        enterPoll();
      } else if (ending) {
        ending = false;
      }
      if (waitingOn != polled) {
        waitingOn = polled;
      }
      mayWait = blocking;
    }
  }

  public void pollEnd(@Nullable Object polled) {
    if (waiting && !ending && (polled == waitingOn || waitingOn == ANY_SELECTOR)) {
      leavePoll();
    }
  }

  public void iteration() {
    if (mayPoll()) {
      pollBegin(null, false);
      leavePoll();
    }
  }

  /** For a loop that does all its work in callbacks: the last one's end serves as the time. */
  public void iterationAfterCallback() {
    if (mayPoll() && !waiting && callbacks.anySincePoll()) {
      callbacks.timeOpenRun();
      endSpan();
      beginSpan();
    } else {
      iteration();
    }
  }

  public void ending() {
    if (!callbacks.isRunning()) {
      pollBegin(null, true);
      ending = true;
    }
  }

  public void callbackBegin(@Nullable Object callback, CallbackPhase phase, long tickDepth) {
    if (callbacks.isRunning()) {
      callbacks.beginNested();
    } else if (callback != null && (!waiting || resumes(phase))) {
      callbacks.begin(callback, phase, tickDepth);
    }
  }

  /** Takes the figures of a scheduler, from the watchdog. */
  void standIn(long active, long away) {
    ledger.setRelease(active);
    awaySince.setRelease(away);
  }

  /** A callback ends a poll that began before the hooks were in, but not a shutdown. */
  private boolean resumes(CallbackPhase phase) {
    if (ending) {
      // A thread may run one bundled loop after another, and each begins with its script.
      if (phase != CallbackPhase.MAIN) {
        return false;
      }
      ending = false;
    }
    leavePoll();
    return true;
  }

  private void enterPoll() {
    callbacks.timeOpenRun();
    callbacks.ranUnhooked(heartbeat.beat());
    endSpan();
  }

  private void endSpan() {
    long start = awaySince.getPlain();
    long nanos = heartbeat.latest() - start;
    activeNanos += nanos;
    turns.spanEnded(start, nanos);
    waiting = true;
    longestAway.raise(nanos);
    ledger.setRelease(activeNanos);
    try {
      if (plain) {
        callbacks.record(nanos, 1);
      }
      // Before awaySince, so that whoever finds the loop back in poll also finds the span.
      if (nanos >= thresholdNanos && longSpans.size() < MAX_UNREAD_SPANS) {
        longSpans.add(spanUntil(start, start + nanos));
        // That may have loaded classes, which must not pass for an idle wait.
        heartbeat.beat();
      }
    } finally {
      awaySince.setRelease(WAITING);
    }
  }

  private void leavePoll() {
    if (tid == 0) {
      // Only its own thread can learn the id of a loop that was found from outside.
      int own = currentTid.getAsInt();
      tid = own == 0 ? -1 : own;
    }
    turns.pollEnded(heartbeat.beat(), mayWait);
    beginSpan();
    nap.interrupt();
  }

  private void beginSpan() {
    waiting = false;
    callbacks.spanBegins();
    long now = heartbeat.latest();
    ledger.setRelease(~(now - activeNanos));
    awaySince.setRelease(now);
  }

  // Called by any thread.

  public long foundAt() {
    return foundAt;
  }

  /** Returns the operating system's id of the thread, or 0 if it is unknown. */
  public int tid() {
    return Math.max(tid, 0);
  }

  /** Returns when the loop left poll, or {@link #WAITING}. */
  public long awaySince() {
    return awaySince.getAcquire();
  }

  public boolean hasWorked(long now) {
    // A scheduler is found when it starts a thread for some work.
    return scheduler != null || (plain ? activeNanos(now) > 0 : totals().callbacks() > 0);
  }

  /** A loop with no hooks has none on its end either, and this is the one sign of that. */
  public boolean hasClosedItsSelector() {
    return plain && selector instanceof Selector own && !own.isOpen();
  }

  public boolean isWatched() {
    return !dropped;
  }

  public boolean isEnding() {
    return ending;
  }

  public AtomicLong ledger() {
    return ledger;
  }

  public long activeNanos(long now) {
    long word = ledger.getAcquire();
    return word >= 0 ? word : now - ~word;
  }

  /** Returns the next finished span that reached the threshold. */
  public @Nullable BusySpan takeLongSpan() {
    return longSpans.poll();
  }

  /** Describes the span that began at {@code start} and is the loop's latest. */
  public BusySpan spanUntil(long start, long end) {
    return callbacks.span(start, end, turns.idleWaits());
  }

  public CallbackTotals totals() {
    return callbacks.totals(turns.idleWaits());
  }

  public long takeLongestAway() {
    return longestAway.take();
  }
}
