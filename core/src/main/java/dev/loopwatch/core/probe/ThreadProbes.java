package dev.loopwatch.core.probe;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ThreadTable} that changes, and in which a thread finds its own probe quickly. Any thread
 * may call it, and no call blocks.
 */
@SuppressWarnings("ReferenceEquality")
public final class ThreadProbes<P extends ThreadTable.Probe> {
  static final int CACHE_SLOTS = 1024;

  private final AtomicReference<ThreadTable<P>> table =
      new AtomicReference<>(new ThreadTable<>(List.of()));

  /** The table's answers by thread id. Every hook asks, and this saves it four dependent loads. */
  private final ThreadTable.@Nullable Probe[] cache;

  public ThreadProbes() {
    this(new ThreadTable.Probe[CACHE_SLOTS]);
  }

  /** For a caller that reads {@code cache} itself, and calls {@link #lookUp} on a miss. */
  ThreadProbes(ThreadTable.@Nullable Probe[] cache) {
    this.cache = cache;
  }

  public ThreadTable<P> table() {
    return Objects.requireNonNull(table.get());
  }

  @SuppressWarnings("unchecked") // Only probes of the table are cached.
  public @Nullable P ofCurrentThread() {
    Thread thread = Thread.currentThread();
    ThreadTable.Probe cached = cache[slotOf(thread)];
    return cached != null && cached.thread() == thread ? (P) cached : lookUp(thread);
  }

  /** Adds a probe that no thread leads to, or whose thread has none. */
  public void add(P probe) {
    ThreadTable<P> old = table();
    while (!addIfStill(old, probe)) {
      old = table();
    }
  }

  /** Is {@link #add}, unless the table is no longer {@code seen}. */
  public boolean addIfStill(ThreadTable<P> seen, P probe) {
    return table.compareAndSet(seen, seen.with(probe));
  }

  public void remove(Collection<P> gone) {
    table.updateAndGet(old -> old.without(gone));
    Arrays.fill(cache, null);
  }

  @Nullable P lookUp(Thread thread) {
    ThreadTable<P> seen = table();
    P probe = seen.find(thread);
    if (probe != null) {
      cache[slotOf(thread)] = probe;
      // It may have been removed meanwhile, and the cache emptied just before that store.
      VarHandle.fullFence();
      if (table() != seen) {
        cache[slotOf(thread)] = null;
      }
    }
    return probe;
  }

  static int slotOf(Thread thread) {
    return ThreadTable.idOf(thread) & (CACHE_SLOTS - 1);
  }
}
