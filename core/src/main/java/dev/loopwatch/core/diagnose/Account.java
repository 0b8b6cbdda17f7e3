package dev.loopwatch.core.diagnose;

import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Detail;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.event.NoStack;
import dev.loopwatch.core.evidence.Work;
import dev.loopwatch.core.stack.Blame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Where the time of a stall went. All that is said of a stall is read from this.
 *
 * @param longestDelay the longest that any work waited
 * @param cpuNanos the loop's time on a core, or {@link Slice#UNKNOWN}
 * @param loadingNanos for how much of it the JVM was loading classes as it does when it starts
 * @param shares heaviest first; they add up to its length
 * @param noStack why a share has no stack, if one has none
 */
public record Account(
    long start,
    long end,
    long longestDelay,
    long longestCallback,
    long cpuNanos,
    long loadingNanos,
    Work work,
    List<Share> shares,
    NoStack noStack) {

  /** Lighter shares keep their cause and lose their culprit. */
  public static final int MAX_CULPRITS = 16;

  /** The clocks are read at slightly different instants, so less than this is their error. */
  private static final long NOISE_NANOS = 1_000_000;

  private static final Comparator<Share> HEAVIEST_FIRST =
      Comparator.comparingLong(Share::nanos).reversed();

  public Account {
    // A lag that ends just as an installment has covered it leaves no time to account for.
    shares = tidy(shares.isEmpty() ? List.of(Share.of(0, Cause.UNKNOWN)) : shares);
  }

  public long nanos() {
    return end - start;
  }

  public long nanosOf(Predicate<Share> which) {
    return Lists.sum(shares, share -> which.test(share) ? share.nanos() : 0);
  }

  /** Returns the heaviest share of the loop's code that has a culprit. */
  public Optional<Share> heaviestCulprit() {
    return Optional.ofNullable(
        Lists.first(shares, share -> share.blame() != null && !share.isMachines()));
  }

  /** Tells whether this and a later account blame the same code, or one of them blames none. */
  public boolean agreesWith(Account later) {
    Share mine = heaviestCulprit().orElse(null);
    Share theirs = later.heaviestCulprit().orElse(null);
    return mine == null
        || theirs == null
        || (isMostlyOverload() && later.isMostlyOverload())
        || (mine.isSameFault(theirs)
            && (mine.cause() != Cause.STARVATION
                || Objects.equals(mine.callback(), theirs.callback())));
  }

  /** Which line of an overload is the heaviest changes from one turn of the loop to the next. */
  private boolean isMostlyOverload() {
    return 2 * nanosOf(share -> share.cause() == Cause.OVERLOAD)
        > nanosOf(share -> !share.isMachines());
  }

  /** Returns the account of both, in which nothing is known of any time between them. */
  public Account plus(Account later) {
    List<Share> all = new ArrayList<>(shares);
    all.addAll(later.shares);
    all.add(Share.of(later.start - end, Cause.UNKNOWN));
    return new Account(
        start,
        later.end,
        Math.max(longestDelay, later.longestDelay),
        Math.max(longestCallback, later.longestCallback),
        cpuNanos < 0 ? later.cpuNanos : cpuNanos + Math.max(0, later.cpuNanos),
        loadingNanos + later.loadingNanos,
        work.plus(later.work),
        all,
        later.noStack == NoStack.LATE ? noStack : later.noStack);
  }

  /** Returns it with stacks for only so many shares. */
  public Account keepingStacks(int limit) {
    List<Share> kept = new ArrayList<>(shares.size());
    int stacks = 0;
    for (Share share : shares) {
      kept.add(!share.frames().isEmpty() && ++stacks > limit ? share.withoutStack() : share);
    }
    return stacks > limit ? withShares(kept) : this;
  }

  Account withShares(List<Share> others) {
    return new Account(
        start, end, longestDelay, longestCallback, cpuNanos, loadingNanos, work, others, noStack);
  }

  /** Returns what is known of a share beyond its cause, with the counts of the whole stall. */
  public Detail detailOf(Share share) {
    Detail detail =
        switch (share.cause()) {
          case TASK_FLOOD, OVERLOAD -> Detail.flood(work.callbacks());
          case STARVATION -> QuickCallbacks.starvation(work, share.callback());
          default -> share.detail();
        };
    Blame blame = share.blame();
    return (blame == null ? detail : detail.withCall(blame.call(), blame.library()))
        .withPausedBy(share.detail().pausedBy());
  }

  private static List<Share> tidy(List<Share> shares) {
    List<Share> bounded = new ArrayList<>();
    long noise = 0;
    int culprits = 0;
    for (Share share : merged(shares)) {
      if (share.nanos() < NOISE_NANOS && !bounded.isEmpty()) {
        noise += share.nanos();
      } else {
        boolean fits = share.blame() == null || ++culprits <= MAX_CULPRITS;
        bounded.add(fits ? share : share.withoutCulprit());
      }
    }
    List<Share> tidy = culprits > MAX_CULPRITS ? merged(bounded) : bounded;
    Share heaviest = tidy.get(0);
    tidy.set(0, heaviest.weighing(heaviest.nanos() + noise, heaviest.samples()));
    return List.copyOf(tidy);
  }

  private static List<Share> merged(List<Share> shares) {
    Map<Share.Key, Share> byKey = new LinkedHashMap<>();
    shares.forEach(share -> byKey.merge(share.key(), share, Share::plus));
    List<Share> merged = new ArrayList<>(byKey.values());
    merged.sort(HEAVIEST_FIRST);
    return merged;
  }
}
