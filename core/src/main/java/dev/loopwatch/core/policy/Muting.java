package dev.loopwatch.core.policy;

import dev.loopwatch.core.diagnose.Account;
import dev.loopwatch.core.diagnose.Share;
import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Circumstance;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.event.NoStack;
import dev.loopwatch.core.event.PausedBy;
import dev.loopwatch.core.stack.Blame;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Decides which shares of a stall count against the service, and which of those is the verdict. */
public final class Muting {
  /** Code that waits for the compiler is slow, but no callback of it is this slow. */
  private static final long STUCK_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Running code for the first time does not make it sleep or call out, nor stop the process. */
  private static final Set<Cause> NEVER_A_START =
      Set.of(Cause.SLEEP, Cause.SOCKET_IO, Cause.PAUSED);

  /**
   * An account as policy sees it.
   *
   * @param shares heaviest first, with those marked that an attach caused
   * @param mutedShares those of them that stay off the console and the gates
   * @param muted whether the others come to less than the threshold
   */
  public record Ruling(List<Share> shares, List<Share> mutedShares, Share verdict, boolean muted) {}

  private final long thresholdNanos;
  private final List<String> ignore;
  private final Warmup warmup;
  private final LongSupplier settledAt;

  /** {@code settledAt} gives the instant by which the JVM has got over an attach. */
  public Muting(long thresholdNanos, List<String> ignore, Warmup warmup, LongSupplier settledAt) {
    this.thresholdNanos = thresholdNanos;
    this.ignore = ignore;
    this.warmup = warmup;
    this.settledAt = settledAt;
  }

  /** Where threads are {@code madeForComputing}, only their blocking counts. */
  public Ruling ruleOn(Account account, boolean madeForComputing) {
    List<Share> shares = Lists.map(account.shares(), one -> markAttach(one, account));
    List<Share> own = Lists.those(shares, Share::isOwn);
    // Without loopwatch there would have been no stall, whatever else held more of its time.
    boolean isOwn = !own.isEmpty() && account.nanos() - nanosOf(own) < thresholdNanos;
    List<Share> muted =
        Lists.those(
            shares,
            share ->
                share.isOwn()
                    ? !isOwn
                    : isIgnored(share)
                        || isStartUp(share, account)
                        || (madeForComputing && !share.blocksOrRunsAway()));
    List<Share> counted = Lists.those(shares, share -> !muted.contains(share));
    if (isOwn) {
      return new Ruling(
          shares, muted, own.get(0), !muted.isEmpty() && nanosOf(counted) < thresholdNanos);
    }
    if (!muted.isEmpty() && nanosOf(counted) < thresholdNanos) {
      return new Ruling(shares, muted, muted.get(0), true);
    }
    return new Ruling(shares, muted, heaviest(counted), false);
  }

  /**
   * The shares of one fault weigh as one, and the first of them speaks for it. So do all of an
   * overload, for which its heaviest line speaks, and with a route if a stack there had one.
   */
  private static Share heaviest(List<Share> shares) {
    ToLongFunction<Predicate<Share>> weight = which -> nanosOf(Lists.those(shares, which));
    return Collections.max(
        shares,
        Comparator.<Share>comparingLong(
                share ->
                    weight.applyAsLong(
                        other -> share.isSameFault(other) || share.isSameOverload(other)))
            .thenComparing(share -> share.cause() == Cause.OVERLOAD && share.blame() != null)
            .thenComparingLong(share -> weight.applyAsLong(share::isSameFault))
            .thenComparing(share -> share.cause() == Cause.OVERLOAD && share.request() != null));
  }

  public boolean ignores(Blame blame) {
    return Lists.any(ignore, prefix -> blame.culprit().frame().startsWith(prefix));
  }

  private boolean isIgnored(Share share) {
    Blame blame = share.blame();
    return blame != null && ignores(blame);
  }

  /**
   * Tells whether a share came of running code for the first time. Beside loading itself, that is
   * whatever names no line of the application's while the JVM loads and compiles at full speed.
   */
  private boolean isStartUp(Share share, Account account) {
    if (!warmup.covers(account.start(), account.end()) || share.isDeadlock()) {
      return false;
    }
    if (share.cause() == Cause.CLASS_LOADING) {
      return true;
    }
    if (share.inApplication()) {
      // Cold code computes slowly. A line that blocks does so however warm it is.
      return computes(share) && share.nanos() < account.nanosOf(Share::ofLoading);
    }
    boolean deliberate =
        NEVER_A_START.contains(share.cause())
            || share.detail().circumstance() == Circumstance.REQUESTED;
    return share.ofLoading() || (!deliberate && 2 * account.loadingNanos() >= account.nanos());
  }

  private Share markAttach(Share share, Account account) {
    boolean settling =
        account.end() <= settledAt.getAsLong() && account.longestCallback() < STUCK_NANOS;
    return settling && couldBeColdCode(share, account)
        ? share.with(share.detail().withPausedBy(PausedBy.ATTACH))
        : share;
  }

  /** Code that must be compiled again computes for longer, or yields its core to the compiler. */
  private static boolean couldBeColdCode(Share share, Account account) {
    return switch (share.cause()) {
      case CPU_STARVED, UNKNOWN -> true;
      // With stacks off, the want of a line says nothing of whose code it was.
      case CPU, TASK_FLOOD, OVERLOAD, CLASS_LOADING ->
          share.blame() == null ? account.noStack() != NoStack.OFF : !share.inApplication();
      default -> false;
    };
  }

  private static boolean computes(Share share) {
    return share.cause() == Cause.CPU
        || share.cause() == Cause.TASK_FLOOD
        || share.cause() == Cause.OVERLOAD
        || (share.cause() == Cause.REGEX && !Boolean.TRUE.equals(share.detail().backtracking()));
  }

  private static long nanosOf(List<Share> shares) {
    return Lists.sum(shares, Share::nanos);
  }
}
