package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A result to come, as in JavaScript. Each step runs on the loop as a microtask, never inside the
 * call that adds it or the call that settles the promise. A step that throws rejects the promise
 * that it returned, and a rejection skips ahead to the next step that handles errors.
 *
 * <p>A rejection that nothing handles goes to {@link EventLoop#onUnhandledRejection}.
 *
 * @param <T> the type of the value
 */
public sealed class Promise<T extends @Nullable Object> permits Job {
  final EventLoop loop;
  private @Nullable List<Runnable> steps;
  private @Nullable T value;
  private @Nullable Throwable reason;
  private boolean settled;
  private boolean handled;

  Promise(EventLoop loop) {
    loop.checkThread();
    this.loop = loop;
  }

  /** Returns a promise that already has its value. */
  public static <T extends @Nullable Object> Promise<T> resolved(
      EventLoop loop, @Nullable T value) {
    Promise<T> promise = new Promise<>(loop);
    promise.settle(value, null);
    return promise;
  }

  /** Returns a promise that has already failed. */
  public static <T extends @Nullable Object> Promise<T> rejected(EventLoop loop, Throwable reason) {
    Promise<T> promise = new Promise<>(loop);
    promise.settle(null, requireNonNull(reason, "reason"));
    return promise;
  }

  /** Returns a new promise together with the means to settle it. */
  public static <T extends @Nullable Object> Deferred<T> deferred(EventLoop loop) {
    return new Deferred<>(new Promise<T>(loop));
  }

  /**
   * Returns a promise that follows {@code stage}, and keeps the loop alive until that completes.
   */
  public static <T extends @Nullable Object> Promise<T> from(
      EventLoop loop, CompletionStage<T> stage) {
    Promise<T> promise = new Promise<>(loop);
    stage.whenComplete(
        (value, thrown) ->
            loop.post(
                () -> {
                  loop.references--;
                  boolean wrapped =
                      thrown instanceof CompletionException && thrown.getCause() != null;
                  promise.settle(value, wrapped ? thrown.getCause() : thrown);
                  loop.callbacks.drain();
                }));
    loop.references++;
    return promise;
  }

  /** Returns a promise of all the values in the order given, or of the first rejection. */
  public static <T extends @Nullable Object> Promise<List<T>> all(
      EventLoop loop, List<? extends Promise<? extends T>> promises) {
    List<Promise<? extends T>> inputs = List.copyOf(promises);
    if (inputs.isEmpty()) {
      return resolved(loop, List.of());
    }
    Promise<List<T>> all = new Promise<>(loop);
    AtomicInteger missing = new AtomicInteger(inputs.size());
    for (Promise<? extends T> input : inputs) {
      input.subscribe(
          all,
          () -> {
            if (input.reason != null) {
              all.settle(null, input.reason);
            } else if (missing.decrementAndGet() == 0) {
              all.settle(inputs.stream().<T>map(Promise::value).toList(), null);
            }
          });
    }
    return all;
  }

  /**
   * Returns a promise that follows the first of {@code promises} to settle.
   *
   * @throws IllegalArgumentException if there are none, since it would never settle
   */
  public static <T extends @Nullable Object> Promise<T> race(
      EventLoop loop, List<? extends Promise<? extends T>> promises) {
    if (promises.isEmpty()) {
      throw new IllegalArgumentException("A race needs at least one promise");
    }
    Promise<T> first = new Promise<>(loop);
    promises.forEach(input -> first.follow(first, input));
    return first;
  }

  /** Returns a promise of what {@code step} makes of the value. */
  public final <R extends @Nullable Object> Promise<R> then(Function<? super T, ? extends R> step) {
    return onValue(step, next -> next.settle(step.apply(value()), null));
  }

  /** Gives the value to {@code step}, and returns a promise that it has run. */
  public final Promise<@Nullable Void> thenAccept(Consumer<? super T> step) {
    return onValue(
        step,
        next -> {
          step.accept(value());
          next.settle(null, null);
        });
  }

  /**
   * Returns a promise that follows the one that {@code step} returns. As in JavaScript, that takes
   * two more turns of the microtask queue than {@link #then}.
   */
  public final <R extends @Nullable Object> Promise<R> thenCompose(
      Function<? super T, ? extends Promise<? extends R>> step) {
    return onValue(step, next -> next.adopt(step, step.apply(value())));
  }

  /** Returns a promise of this one's value or, if it fails, of what {@code step} returns. */
  public final Promise<T> recover(Function<Throwable, ? extends T> step) {
    return chain(step, next -> next.settle(reason == null ? value : step.apply(reason), null));
  }

  /** Like {@link #recover}, for a step that returns a promise, such as that of a second try. */
  public final Promise<T> recoverCompose(Function<Throwable, ? extends Promise<? extends T>> step) {
    return chain(
        step,
        next -> {
          if (reason == null) {
            next.settle(value, null);
          } else {
            next.adopt(step, step.apply(reason));
          }
        });
  }

  /** Ends a chain by giving its rejection, if there is one, to {@code handler}. */
  public final Promise<@Nullable Void> onError(Consumer<Throwable> handler) {
    return chain(
        handler,
        next -> {
          if (reason != null) {
            handler.accept(reason);
          }
          next.settle(null, null);
        });
  }

  /** Runs {@code step} whatever the outcome, and returns a promise of the same outcome. */
  public final Promise<T> always(Runnable step) {
    return chain(
        step,
        next -> {
          step.run();
          next.settle(value, reason);
        });
  }

  /**
   * Returns a stage that any thread may use. It completes on the loop's thread, or with a {@link
   * CancellationException} if the loop ends first. A rejection counts as handled.
   */
  public final CompletionStage<T> toCompletionStage() {
    loop.checkThread();
    CompletableFuture<T> future = new CompletableFuture<>();
    Handle waiting =
        Handle.of(
            loop,
            () -> {
              if (!settled) {
                future.completeExceptionally(new CancellationException("The event loop has ended"));
              } else if (reason != null) {
                future.completeExceptionally(reason);
              } else {
                future.complete(value);
              }
            });
    waiting.unref();
    subscribe(future, waiting::close);
    return future;
  }

  private <R extends @Nullable Object> Promise<R> onValue(
      Object origin, Consumer<Promise<R>> body) {
    return chain(
        origin,
        next -> {
          if (reason == null) {
            body.accept(next);
          } else {
            next.settle(null, reason);
          }
        });
  }

  /** Returns the next promise, which {@code body} settles once this one has settled. */
  private <R extends @Nullable Object> Promise<R> chain(Object origin, Consumer<Promise<R>> body) {
    Promise<R> next = new Promise<>(loop);
    subscribe(
        requireNonNull(origin, "step"),
        () -> {
          try {
            body.accept(next);
          } catch (Throwable thrown) {
            next.settle(null, thrown);
          }
        });
    return next;
  }

  private void adopt(Object origin, Promise<? extends T> source) {
    requireNonNull(source, "The step returned null instead of a promise").loop.checkThread();
    if (source.equals(this)) {
      throw new IllegalStateException("A promise can't wait for itself");
    }
    loop.callbacks.queueMicrotask(new Wrapped(origin, () -> follow(origin, source)));
  }

  private void follow(Object origin, Promise<? extends T> source) {
    source.subscribe(origin, () -> settle(source.value, source.reason));
  }

  private void subscribe(Object origin, Runnable body) {
    loop.checkThread();
    handled = true;
    Runnable step = new Wrapped(origin, body);
    if (settled) {
      loop.callbacks.queueMicrotask(step);
    } else {
      if (steps == null) {
        steps = new ArrayList<>(1);
      }
      steps.add(step);
    }
  }

  /** Rejects if there is a reason, and otherwise fulfils. Only the first call counts. */
  final boolean settle(@Nullable T value, @Nullable Throwable reason) {
    if (settled) {
      return false;
    }
    settled = true;
    this.value = value;
    this.reason = reason;
    if (steps != null) {
      steps.forEach(loop.callbacks::queueMicrotask);
      steps = null;
    } else if (reason != null) {
      loop.callbacks.watchRejection(this);
    }
    return true;
  }

  @SuppressWarnings("NullAway") // Once fulfilled, it is null only where T allows that.
  private T value() {
    return value;
  }

  final void markHandled() {
    handled = true;
  }

  final @Nullable Throwable unhandledReason() {
    return handled ? null : reason;
  }
}
