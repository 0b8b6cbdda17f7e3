package dev.loopwatch.loop;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The waiting jobs of one pool, oldest first, except that lookups may hold only half of the
 * threads. Any thread may use it.
 *
 * <p>Profilers read the fields {@code size}, {@code nextSequence}, {@code lookups} and {@code
 * others} by name, and rely on each job passing through {@link #submit} and then through either
 * {@link #run} or a successful {@link #cancel}.
 */
final class JobQueue {
  static final String LOOKUP = "lookup";

  final String name;
  final int size;
  volatile int queued;

  // Sets, so that cancelling takes constant time.
  private final Set<Job<?>> lookups = new LinkedHashSet<>();
  private final Set<Job<?>> others = new LinkedHashSet<>();
  private int runningLookups;
  private long nextSequence;

  JobQueue(String name, int size) {
    this.name = name;
    this.size = size;
  }

  synchronized void submit(Job<?> job) {
    job.sequence = nextSequence++;
    lineOf(job).add(job);
    queued = lookups.size() + others.size();
  }

  /** Takes the next job that may start. The caller must {@link #run} it and then report it. */
  synchronized @Nullable Job<?> poll() {
    Job<?> job = first(others);
    Job<?> lookup = runningLookups < (size + 1) / 2 ? first(lookups) : null;
    if (lookup != null && (job == null || lookup.sequence < job.sequence)) {
      job = lookup;
      runningLookups++;
    }
    if (job != null) {
      remove(job);
    }
    return job;
  }

  /** On a {@link PoolThread}. */
  void run(Job<?> job) {
    PoolThread self = (PoolThread) Thread.currentThread();
    self.kind = job.kind;
    job.compute();
    self.kind = null;
    if (job.kind.equals(LOOKUP)) {
      synchronized (this) {
        runningLookups--;
      }
    }
  }

  /** Returns whether the job was still waiting. */
  synchronized boolean cancel(Job<?> job) {
    return remove(job);
  }

  /** Fails every waiting job. */
  synchronized void abandonAll() {
    for (Job<?> job : Stream.concat(others.stream(), lookups.stream()).toList()) {
      cancel(job);
      job.abandon();
    }
  }

  private boolean remove(Job<?> job) {
    boolean removed = lineOf(job).remove(job);
    queued = lookups.size() + others.size();
    return removed;
  }

  private Set<Job<?>> lineOf(Job<?> job) {
    return job.kind.equals(LOOKUP) ? lookups : others;
  }

  private static @Nullable Job<?> first(Set<Job<?>> line) {
    return line.isEmpty() ? null : line.iterator().next();
  }
}
