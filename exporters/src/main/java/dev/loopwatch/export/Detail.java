package dev.loopwatch.export;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a stall beyond its cause. A component is null where it does not apply.
 *
 * @param call the method that the culprit's line called, such as {@code
 *     java.util.regex.Matcher.matches}
 * @param library true if no application frame was found, so that the culprit is library code
 * @param backtracking true for one runaway match, false for many quick ones
 * @param queue what starved the loop: {@code nextTick}, {@code microtask} or {@code task}
 * @param unfinished true if the agent stopped during the stall, so that its end was not seen
 */
public record Detail(
    @Nullable String call,
    @Nullable Boolean library,
    @Nullable String pattern,
    @Nullable Integer inputLength,
    @Nullable Boolean backtracking,
    @Nullable String lockOwner,
    @Nullable List<String> ownerStack,
    @Nullable Boolean deadlock,
    @Nullable Long depth,
    @Nullable String queue,
    @Nullable Long callbacks,
    @Nullable Boolean unfinished) {

  public static final Detail NONE =
      new Detail(null, null, null, null, null, null, null, null, null, null, null, null);

  public static Detail regex(
      @Nullable String pattern, @Nullable Integer inputLength, @Nullable Boolean backtracking) {
    return new Detail(
        null, null, pattern, inputLength, backtracking, null, null, null, null, null, null, null);
  }

  public static Detail lock(
      @Nullable String owner, @Nullable List<String> ownerStack, boolean deadlock) {
    return new Detail(
        null, null, null, null, null, owner, ownerStack, deadlock, null, null, null, null);
  }

  public static Detail starvation(long depth, String queue, long callbacks) {
    return new Detail(
        null, null, null, null, null, null, null, null, depth, queue, callbacks, null);
  }

  public static Detail flood(long callbacks) {
    return new Detail(null, null, null, null, null, null, null, null, null, null, callbacks, null);
  }

  /** Returns this detail with what is known of the culprit's frame. */
  public Detail withCall(@Nullable String call, boolean library) {
    return new Detail(
        call,
        library ? true : null,
        pattern,
        inputLength,
        backtracking,
        lockOwner,
        ownerStack,
        deadlock,
        depth,
        queue,
        callbacks,
        unfinished);
  }

  /** Returns this detail for a stall that still went on when the agent stopped. */
  public Detail asUnfinished() {
    return new Detail(
        call,
        library,
        pattern,
        inputLength,
        backtracking,
        lockOwner,
        ownerStack,
        deadlock,
        depth,
        queue,
        callbacks,
        true);
  }
}
