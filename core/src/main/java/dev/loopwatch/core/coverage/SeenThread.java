package dev.loopwatch.core.coverage;

import dev.loopwatch.core.event.Groups;

/**
 * One of the application's threads, as far as it is known without its stack.
 *
 * @param inExecutor whether it is known to work for an executor; a loop's thread is not asked
 */
public record SeenThread(String name, boolean inExecutor, Measured measured) {
  /** What measures a thread. */
  public enum Measured {
    AS_LOOP,
    IN_POOL_OR_SCHEDULER,
    NOT
  }

  /** The group of the threads that nobody named, which have nothing else in common. */
  private static final String UNNAMED = "Thread";

  String group() {
    return Groups.of(name);
  }

  /** Thread factories number their threads, so a number shows a pool that has only one so far. */
  boolean looksPooled() {
    return inExecutor || (!isUnnamed() && !group().equals(name));
  }

  boolean isUnnamed() {
    return group().equals(UNNAMED);
  }
}
