package dev.loopwatch.core.stall;

import dev.loopwatch.core.diagnose.Account;
import dev.loopwatch.core.diagnose.BusyDiagnosis;
import dev.loopwatch.core.diagnose.Share;
import dev.loopwatch.core.event.CallbackPhase;
import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Culprit;
import dev.loopwatch.core.event.Detail;
import dev.loopwatch.core.event.Idioms;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.event.Part;
import dev.loopwatch.core.event.Pinned;
import dev.loopwatch.core.event.Request;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.evidence.Callback;
import dev.loopwatch.core.policy.Muting;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.Blame;
import dev.loopwatch.core.stack.Frames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Writes the record of a stall from its account. */
public final class StallWriter {
  /** The most stacks that a record has. */
  static final int MAX_STACKS = 8;

  private static final Comparator<Share> HEAVIEST_FIRST =
      Comparator.comparingLong(Share::nanos).reversed();

  /** How far a stall had come when its record was written. */
  enum Progress {
    ONGOING,
    FINISHED,
    CUT_SHORT
  }

  /** What all records of one stall share. */
  record Heading(String id, Instant start, @Nullable LoopProbe loop) {
    boolean isMadeForComputing() {
      return loop != null && loop.isMadeForComputing();
    }
  }

  private final Muting muting;
  private final AppCode app;
  private final LongFunction<Instant> wallClock;
  private final Function<Class<?>, @Nullable StackTraceElement> entryLines;

  /** Keeps ids apart when several runs append to one recording. */
  private final String run;

  private long stalls;

  /** {@code wallClock} turns an instant of the agent's clock into a time. */
  public StallWriter(Muting muting, AppCode app, LongFunction<Instant> wallClock) {
    this(muting, app, wallClock, listener -> null);
  }

  /** {@code entryLines} gives the frame of a listener's first line, and may read a file for it. */
  public StallWriter(
      Muting muting,
      AppCode app,
      LongFunction<Instant> wallClock,
      Function<Class<?>, @Nullable StackTraceElement> entryLines) {
    this.entryLines = entryLines;
    this.muting = muting;
    this.app = app;
    this.wallClock = wallClock;
    this.run = Long.toString(wallClock.apply(0).toEpochMilli(), Character.MAX_RADIX);
  }

  BusyWriter forBusyLoops(long thresholdNanos) {
    return new BusyWriter(
        new BusyDiagnosis(thresholdNanos, app, entryLines), muting, this, wallClock);
  }

  /** Begins a stall of a loop or, with none, of the whole process. */
  Heading nextHeading(@Nullable LoopProbe loop, long start) {
    stalls++;
    return new Heading(run + "-" + stalls, wallClock.apply(start), loop);
  }

  Stall write(Heading heading, Account account, Progress progress) {
    Muting.Ruling ruling = muting.ruleOn(account, heading.isMadeForComputing());
    Share verdict = ruling.verdict();
    LoopProbe loop = heading.loop();
    Detail detail =
        account
            .detailOf(verdict)
            .withNoStack(lacksStack(verdict) ? account.noStack() : null)
            .withPinned(loop == null ? null : whyPinned(loop, ruling));
    Callback callback = callbackOf(ruling);
    CallbackPhase phase = callback == null ? null : callback.phase();
    return new Stall(
        heading.id(),
        heading.start(),
        millis(account.nanos()),
        millis(Math.min(account.longestDelay(), account.nanos())),
        progress == Progress.ONGOING,
        ruling.muted(),
        loop == null ? null : loop.name(),
        loop == null ? null : loop.framework().name(),
        loop != null && loop.isPlain() ? CallbackPhase.POLL : phase,
        callback == null ? null : callback.name(),
        verdict.cause(),
        culpritOf(verdict),
        progress == Progress.CUT_SHORT ? detail.asUnfinished() : detail,
        account.cpuNanos() < 0 ? null : millis(account.cpuNanos()),
        millis(account.nanosOf(share -> share.cause() == Cause.GC)),
        partsOf(ruling),
        loop == null ? Idioms.GENERAL : loop.framework().idioms(),
        stacksOf(ruling));
  }

  /** Where the machine took most of the time, it is the callback that was held up. */
  private static @Nullable Callback callbackOf(Muting.Ruling ruling) {
    return firstOfCode(ruling).map(Share::callback).orElse(null);
  }

  private static @Nullable Pinned whyPinned(LoopProbe loop, Muting.Ruling ruling) {
    return firstOfCode(ruling)
        .map(share -> loop.framework().whyPinned(share.cause(), share.frames()))
        .orElse(null);
  }

  private static Optional<Share> firstOfCode(Muting.Ruling ruling) {
    return Optional.ofNullable(Lists.first(verdictFirst(ruling), share -> !share.isMachines()));
  }

  private static List<Share> verdictFirst(Muting.Ruling ruling) {
    List<Share> shares = new ArrayList<>(ruling.shares());
    shares.remove(ruling.verdict());
    shares.add(0, ruling.verdict());
    return shares;
  }

  /** A chain that is named by the line that queues it needs no sample. */
  private static boolean lacksStack(Share share) {
    Culprit culprit = culpritOf(share);
    return !share.isMachines() && share.samples() == 0 && (culprit == null || culprit.line() == 0);
  }

  /** Rounds the running sum and not each part, so that the parts add up to the duration. */
  static List<Part> partsOf(Muting.Ruling ruling) {
    List<Part> parts = new ArrayList<>();
    long before = 0;
    for (Share share : ruling.shares()) {
      long after = before + share.nanos();
      Blame blame = share.blame();
      parts.add(
          new Part(
              (micros(after) - micros(before)) / 1e3,
              share.cause(),
              culpritOf(share),
              blame == null ? null : blame.call(),
              blame != null && blame.library(),
              ruling.mutedShares().contains(share),
              share.samples(),
              share.detail().pattern(),
              share.detail().circumstance(),
              share.detail().pausedBy(),
              share.echo(),
              share.request()));
      before = after;
    }
    return List.copyOf(parts);
  }

  /** The verdict gets a stack first, and every cause gets one before any gets a second. */
  private List<Stall.Stack> stacksOf(Muting.Ruling ruling) {
    List<Share> framed = Lists.those(verdictFirst(ruling), share -> !share.frames().isEmpty());
    Set<Cause> seen = EnumSet.noneOf(Cause.class);
    Set<Share> inTurn = new LinkedHashSet<>(Lists.those(framed, share -> seen.add(share.cause())));
    inTurn.addAll(framed);
    List<Share> shown = new ArrayList<>(inTurn).subList(0, Math.min(inTurn.size(), MAX_STACKS));
    shown.sort(HEAVIEST_FIRST);
    return List.copyOf(Lists.map(shown, this::stackOf));
  }

  Stall.Stack stackOf(Share share) {
    return new Stall.Stack(
        millis(share.nanos()),
        share.cause(),
        Frames.print(app.withTrueLines(share.frames())),
        Request.routeOf(share.request()),
        Request.methodOf(share.request()));
  }

  private static @Nullable Culprit culpritOf(Share share) {
    Blame blame = share.blame();
    return blame == null ? null : blame.culprit();
  }

  static double millis(long nanos) {
    return micros(nanos) / 1e3;
  }

  private static long micros(long nanos) {
    return Math.round(nanos / 1e3);
  }
}
