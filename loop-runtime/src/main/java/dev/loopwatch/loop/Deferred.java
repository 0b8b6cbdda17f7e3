package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The producer's side of a promise, from {@link Promise#deferred}. To settle a promise from another
 * thread, use {@link Promise#from}.
 *
 * @param <T> the type of the value
 */
public final class Deferred<T extends @Nullable Object> {
  private final Promise<T> promise;

  Deferred(Promise<T> promise) {
    this.promise = promise;
  }

  /** Returns the promise that this settles. */
  public Promise<T> promise() {
    return promise;
  }

  /** Fulfils the promise. Returns false, and does nothing, if it was already settled. */
  public boolean resolve(@Nullable T value) {
    promise.loop.checkThread();
    return promise.settle(value, null);
  }

  /** Rejects the promise. Returns false, and does nothing, if it was already settled. */
  public boolean reject(Throwable reason) {
    promise.loop.checkThread();
    return promise.settle(null, requireNonNull(reason, "reason"));
  }
}
