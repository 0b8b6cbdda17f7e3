package dev.loopwatch.export;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Counts the agent's own errors and drops, and tells the user of each kind once. Any thread may
 * call it, and no call blocks.
 */
public final class Health {
  private static final int MAX_KINDS = 100;

  private final Consumer<Notice> console;
  private final AtomicLong errors = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private final Map<String, AtomicLong> counts = new ConcurrentHashMap<>();
  private final Map<String, String> told = new ConcurrentHashMap<>();

  public Health(Consumer<Notice> console) {
    this.console = console;
  }

  /**
   * Counts a failure of {@code part}. The failure's message is shown, so it must hold no secret.
   */
  public void error(String part, Throwable failure) {
    error(part, failure.toString());
  }

  /** Counts a failure of {@code part}, such as {@code recording}, and tells the first. */
  public void error(String part, String reason) {
    errors.incrementAndGet();
    count(part + " errors", 1);
    tellOnce(part + " errors", part + ": " + reason);
  }

  /** Counts events that {@code part} lost, and tells the first loss. */
  public void dropped(String part, long events) {
    dropped.addAndGet(events);
    count(part + " dropped", events);
    tellOnce(part + " dropped", part + ": dropping events; the status command shows how many");
  }

  /** Shows {@code message} unless one was already shown under {@code key}. */
  public void tellOnce(String key, String message) {
    if (told.size() < MAX_KINDS && told.putIfAbsent(key, message) == null) {
      console.accept(new Notice(message));
    }
  }

  /** Returns the sentences that have been shown. */
  public List<String> notices() {
    return told.values().stream().sorted().toList();
  }

  public long errors() {
    return errors.get();
  }

  public long dropped() {
    return dropped.get();
  }

  /** Returns the counts by part, under keys such as {@code webhook errors}. */
  public Map<String, Long> counts() {
    Map<String, Long> copy = new TreeMap<>();
    counts.forEach((kind, count) -> copy.put(kind, count.get()));
    return copy;
  }

  private void count(String kind, long amount) {
    if (counts.size() < MAX_KINDS || counts.containsKey(kind)) {
      counts.computeIfAbsent(kind, unused -> new AtomicLong()).addAndGet(amount);
    }
  }
}
