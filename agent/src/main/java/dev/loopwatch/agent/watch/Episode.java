package dev.loopwatch.agent.watch;

import dev.loopwatch.agent.diagnose.Frames;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A time during which one loop has been behind without a break. It is a stall once the delay has
 * reached the threshold; most episodes end before. The watchdog owns it, and the sampler only
 * delivers to it.
 */
final class Episode {
  private static final int MAX_QUEUEING_STACKS = 8;
  private static final long LONGEST_SAMPLING_GAP_NANOS = 2_000_000_000L;

  /**
   * Captures come this share of the episode's age apart, so long stalls cost little more than
   * short.
   */
  private static final int SAMPLING_BACK_OFF = 8;

  private final LoopState loop;
  private final Settings settings;
  private final TimeAccount account;
  private final Queue<Capture> delivered = new ConcurrentLinkedQueue<>();
  private final List<Capture> captures = new ArrayList<>();
  private final List<List<StackTraceElement>> queueingStacks = new ArrayList<>();
  private volatile boolean contradicted;

  private Span span;
  private boolean stall;
  private long nextCaptureAt;
  private long ageAtCapture;
  private @Nullable Callback typical;
  private int typicalLead;

  Episode(LoopState loop, Settings settings, Machine machine, Span first, long now) {
    this.loop = loop;
    this.settings = settings;
    this.account = new TimeAccount(loop, machine, settings.threshold(), first.start(), now);
    this.span = first;
    this.nextCaptureAt = first.start() + settings.threshold() / 2;
    loop.callbacks().takeQueueingStack(false);
  }

  LoopState loop() {
    return loop;
  }

  Span span() {
    return span;
  }

  boolean isStall() {
    return stall;
  }

  TimeAccount account() {
    return account;
  }

  void extend(Span more, Iterable<Pause> pauses) {
    span = span.union(more);
    stall |= more.nanos() >= settings.threshold();
    account.countPauses(span.end(), pauses);
  }

  /** Notes what can be seen without a stack, at an instant when the episode still lasts. */
  void observe(long now, Iterable<Pause> pauses) {
    account.observe(now, pauses);
    voteFor(loop.callbacks().latest());
    acceptDelivered();
    // Tiny callbacks are seldom caught on a stack, but the line that queues them can be.
    boolean requeues = span.after().requeuers() - span.before().requeuers() > 1;
    boolean wanted =
        stall && requeues && settings.takesStacks() && queueingStacks.size() < MAX_QUEUEING_STACKS;
    Throwable queueing = loop.callbacks().takeQueueingStack(wanted);
    if (queueing != null && wanted) {
      queueingStacks.add(Frames.trim(queueing.getStackTrace()));
    }
  }

  boolean isCaptureDue(long now) {
    return now >= nextCaptureAt;
  }

  boolean hasCaptures() {
    return !captures.isEmpty() || !delivered.isEmpty();
  }

  boolean hasDoubledSinceCapture() {
    return span.nanos() >= 2 * ageAtCapture;
  }

  void captureAsked(long now) {
    ageAtCapture = span.nanos();
    // Less half a step, so that a look that comes a little early is not passed over.
    nextCaptureAt =
        now
            + Math.min(span.nanos() / SAMPLING_BACK_OFF, LONGEST_SAMPLING_GAP_NANOS)
            - settings.step() / 2;
  }

  /** Called by the sampler. */
  void deliver(Capture capture) {
    delivered.add(capture);
  }

  /** Called by the sampler, when a stack shows that the loop is not where its hooks say. */
  void contradict() {
    contradicted = true;
  }

  boolean isContradicted() {
    return contradicted;
  }

  /** Returns what is known so far. */
  Stretch stretch() {
    acceptDelivered();
    return new Stretch(
        span,
        account.times(span.nanos()),
        account.announcedPauseNanos(),
        typical,
        List.copyOf(captures),
        List.copyOf(queueingStacks));
  }

  /** A capture counts only once the episode is known to have outlasted it. */
  private void acceptDelivered() {
    for (Capture next = delivered.peek();
        next != null && next.time() <= span.end();
        next = delivered.peek()) {
      captures.add(delivered.remove());
    }
    Capture.thinOut(captures);
  }

  /** Boyer and Moore's majority vote. */
  private void voteFor(@Nullable Callback seen) {
    if (seen == null) {
      return;
    }
    if (typical == null || typicalLead == 0) {
      typical = seen;
    }
    typicalLead += seen.phase() == typical.phase() && seen.name().equals(typical.name()) ? 1 : -1;
  }
}
