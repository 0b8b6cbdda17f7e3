package dev.loopwatch.core.probe;

import dev.loopwatch.core.probe.RecentSearches.Begun;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Follows the regex search of a scheduler's {@link Witness}. The watchdog writes it, but for {@link
 * #ended}.
 *
 * <p>It also times the search of the thread whose turn is next. Else each turn would begin with a
 * search that seems new, and stacks taken then would pass one runaway match for many quick ones.
 */
final class WitnessSearches {
  private final Scheduler scheduler;
  private final RecentSearches searches;

  private volatile @Nullable Begun current;
  private long headStart;

  private @Nullable Begun upcoming;
  private long upcomingCpu;

  /** Written by the sampler. No hook tells when a search ends. */
  private volatile @Nullable Begun ended;

  WitnessSearches(Scheduler scheduler, RecentSearches searches) {
    this.scheduler = scheduler;
    this.searches = searches;
  }

  /**
   * Tells {@code callbacks} of a search that is new to them, and returns whether the witness may
   * have been in one search since the last look.
   */
  boolean follow(Thread witness, CallbackProbe callbacks, ToLongFunction<Thread> cpuClock) {
    Begun latest = latestOn(witness);
    if (Objects.equals(latest, current)) {
      return latest != null && !latest.equals(ended);
    }
    boolean wasTimed = latest != null && latest.equals(upcoming) && upcomingCpu >= 0;
    headStart = wasTimed ? Math.max(0, cpuClock.applyAsLong(witness) - upcomingCpu) : 0;
    callbacks.regexBegin(
        latest == null ? null : latest.pattern(), latest == null ? 0 : latest.inputLength());
    // Last, so that whoever sees it also sees that the callbacks' search has changed.
    current = latest;
    return false;
  }

  void expect(Thread nextWitness, ToLongFunction<Thread> cpuClock) {
    Begun latest = latestOn(nextWitness);
    if (latest != null && !latest.equals(upcoming)) {
      upcoming = latest;
      upcomingCpu = cpuClock.applyAsLong(nextWitness);
    }
  }

  /** Returns the CPU time that the current search was seen to take before it was followed. */
  long headStart() {
    return headStart;
  }

  boolean isStillTheLastOf(Thread runner) {
    return Objects.equals(searches.of(runner), current);
  }

  long numberBy(Thread runner) {
    Begun latest = searches.of(runner);
    return latest == null ? 0 : latest.number();
  }

  /** Notes that the search with this number is over, unless its thread has begun another. */
  void end(Thread runner, long number) {
    Begun latest = searches.of(runner);
    if (latest != null && latest.number() == number) {
      ended = latest;
    }
  }

  private @Nullable Begun latestOn(Thread thread) {
    Thread runner = scheduler.occupantOf(thread);
    return runner == null ? null : searches.of(runner);
  }
}
