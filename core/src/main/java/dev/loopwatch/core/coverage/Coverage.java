package dev.loopwatch.core.coverage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.loopwatch.core.event.Event;
import dev.loopwatch.core.event.Gap;
import dev.loopwatch.core.event.Notice;
import dev.loopwatch.core.event.Unmeasured;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Looks over the JVM now and then for what is not measured. It publishes that when it changes, and
 * warns of a server with no loop and of a pattern that finds none. Only the agent's threads call
 * it.
 */
public final class Coverage {
  /** Until then the cores are left to the application's start. */
  private static final long FIRST_LOOK_NANOS = SECONDS.toNanos(2);

  private static final long REST_NANOS = SECONDS.toNanos(5);

  /** Looking at a thread takes a few microseconds, so this keeps it to about 0.1% of a core. */
  private static final long REST_PER_THREAD_NANOS = MILLISECONDS.toNanos(5);

  /** A recording rotates, and its older files are deleted. */
  private static final long REPEAT_NANOS = MINUTES.toNanos(10);

  /** The JVM as the agent sees it. */
  public interface Sight {
    /** Returns the application's live threads. */
    List<SeenThread> threads();

    /** Returns the frameworks that are turned off or could not be hooked. */
    List<Gap> frameworksOff();

    /** Tells whether a loop or a scheduler is being watched. */
    boolean hasLoops();

    /** Tells whether the application has accepted a connection. */
    boolean serves();
  }

  private final Sight sight;
  private final boolean attached;
  private final Consumer<Event> publish;
  private final List<LoopPattern> patterns;
  private final ThreadGroups groups = new ThreadGroups();
  private final Warning blind = new Warning();
  private Unmeasured published = Unmeasured.NOTHING;
  private boolean hadLoops;
  private boolean finished;
  private long publishedAt;
  private long nextLook = FIRST_LOOK_NANOS;

  /** Every {@code now} that it is given is in nanoseconds and never negative. */
  public Coverage(Sight sight, List<String> loopGlobs, boolean attached, Consumer<Event> publish) {
    this.sight = sight;
    this.attached = attached;
    this.publish = publish;
    this.patterns = loopGlobs.stream().map(LoopPattern::new).toList();
  }

  /** Takes the name of a loop that was measured, which may come and go between two looks. */
  public synchronized void sawLoop(String name) {
    hadLoops = true;
    for (int i = 0; i < patterns.size(); i++) {
      patterns.get(i).sawLoop(name);
    }
  }

  public synchronized void sawScheduler() {
    hadLoops = true;
  }

  /** Looks if it is time to. Call it about once a second. */
  public synchronized void tick(long now) {
    if (finished || now < nextLook) {
      return;
    }
    int threads = look();
    warn(now, false);
    Unmeasured soFar = listing(groups.soFar(), false);
    boolean stale = !soFar.gaps().isEmpty() && now - publishedAt >= REPEAT_NANOS;
    if (stale || !soFar.equals(published)) {
      published = soFar;
      publishedAt = now;
      publish.accept(soFar);
    }
    boolean soon = groups.isUnsettled() || blind.isPending() || isWarningPending();
    nextLook = now + (soon ? 0 : REST_NANOS) + threads * REST_PER_THREAD_NANOS;
  }

  /** Returns what is not measured at this moment. */
  public synchronized Unmeasured current() {
    look();
    return listing(groups.now(), true);
  }

  /** Takes the last look, as the agent stops. */
  public synchronized void finish(long now) {
    finished = true;
    look();
    warn(now, true);
    groups.settle();
    Unmeasured all = listing(groups.soFar(), true);
    if (!all.gaps().isEmpty() || !published.gaps().isEmpty()) {
      publish.accept(all);
    }
  }

  private int look() {
    hadLoops |= sight.hasLoops();
    List<SeenThread> threads = sight.threads();
    groups.update(threads);
    patterns.forEach(pattern -> pattern.update(threads));
    return threads.size();
  }

  private void warn(long now, boolean lastLook) {
    boolean serves = sight.serves();
    if (blind.isDue(serves && !hadLoops, now, lastLook)) {
      publish.accept(
          new Notice(
              "this JVM accepts connections, but no event loop or scheduler has been found, so no"
                  + " stall is reported; the status command lists what is not measured"));
    }
    boolean started = serves || hadLoops || attached;
    for (LoopPattern pattern : patterns) {
      Gap gap = pattern.gap();
      boolean troubled = gap != null && (started || pattern.matchesAnExecutor());
      if (pattern.warning().isDue(troubled, now, lastLook) && gap != null) {
        publish.accept(new Notice(gap.text()));
      }
    }
  }

  private boolean isWarningPending() {
    return patterns.stream().anyMatch(pattern -> pattern.warning().isPending());
  }

  private Unmeasured listing(List<Gap> ofThreads, boolean withUntoldPatterns) {
    List<Gap> gaps = new ArrayList<>();
    for (LoopPattern pattern : patterns) {
      Gap gap = pattern.gap();
      if (gap != null && (withUntoldPatterns || pattern.warning().wasTold())) {
        gaps.add(gap);
      }
    }
    gaps.addAll(sight.frameworksOff());
    ofThreads.stream().limit(ThreadGroups.MAX_LISTED).forEach(gaps::add);
    return new Unmeasured(List.copyOf(gaps), ofThreads.size() > ThreadGroups.MAX_LISTED);
  }
}
