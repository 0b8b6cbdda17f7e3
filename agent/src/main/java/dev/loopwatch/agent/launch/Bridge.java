package dev.loopwatch.agent.launch;

import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The one class that instrumented code calls. The build renames it into {@code java.lang}.
 *
 * <p>A JVM can neither unload nor replace it, so it uses JDK types alone, has no nested class or
 * lambda, and outlives every agent. A change to its methods, or to what a kind of signal means,
 * needs a new {@link #VERSION}.
 *
 * <p>The three signals that every callback sends have a method and a receiver each. Sharing one
 * makes it too big for the JIT to inline. No method throws.
 */
public final class Bridge {
  public static final int VERSION = 1;

  /** The low bits of a signal are its kind; the rest are its value. */
  public static final int KIND_BITS = 8;

  private static volatile @Nullable ObjLongConsumer<@Nullable Object> beginnings;
  private static volatile @Nullable Runnable ends;
  private static volatile @Nullable Consumer<@Nullable Object> queueings;
  private static volatile @Nullable ObjLongConsumer<@Nullable Object> others;
  private static volatile @Nullable Consumer<Throwable> failures;

  private Bridge() {}

  /** Returns the version of the bridge in this JVM, which an older jar may have put there. */
  public static int version() {
    return VERSION;
  }

  /** Sends signals to these receivers, unless another agent has the bridge. */
  public static synchronized boolean claim(
      ObjLongConsumer<@Nullable Object> onBegin,
      Runnable onEnd,
      Consumer<@Nullable Object> onQueued,
      ObjLongConsumer<@Nullable Object> onOther,
      Consumer<Throwable> onFailure) {
    if (failures != null) {
      return false;
    }
    // Ends before beginnings, so that no callback is seen to begin and never end.
    failures = onFailure;
    ends = onEnd;
    queueings = onQueued;
    others = onOther;
    beginnings = onBegin;
    return true;
  }

  /** Lets go of the agent. Instrumented methods that are still running then signal to nobody. */
  public static synchronized void release() {
    beginnings = null;
    ends = null;
    queueings = null;
    others = null;
    failures = null;
  }

  public static void callbackBegin(@Nullable Object callback, int kind, long value) {
    ObjLongConsumer<@Nullable Object> receiver = beginnings;
    try {
      if (receiver != null) {
        receiver.accept(callback, value << KIND_BITS | kind);
      }
    } catch (Throwable failure) {
      report(failure);
    }
  }

  public static void callbackEnd() {
    Runnable receiver = ends;
    try {
      if (receiver != null) {
        receiver.run();
      }
    } catch (Throwable failure) {
      report(failure);
    }
  }

  public static void queued(@Nullable Object runner) {
    Consumer<@Nullable Object> receiver = queueings;
    try {
      if (receiver != null) {
        receiver.accept(runner);
      }
    } catch (Throwable failure) {
      report(failure);
    }
  }

  public static void signal(@Nullable Object subject, int kind, long value) {
    ObjLongConsumer<@Nullable Object> receiver = others;
    try {
      if (receiver != null) {
        receiver.accept(subject, value << KIND_BITS | kind);
      }
    } catch (Throwable failure) {
      report(failure);
    }
  }

  /** Signals two subjects as an array, which is made here, where a full heap does no harm. */
  public static void pair(@Nullable Object first, @Nullable Object second, int kind) {
    try {
      if (others != null) {
        signal(new Object[] {first, second}, kind, 0);
      }
    } catch (Throwable failure) {
      report(failure);
    }
  }

  private static void report(Throwable failure) {
    Consumer<Throwable> handler = failures;
    try {
      if (handler != null) {
        handler.accept(failure);
      }
    } catch (Throwable ignored) {
      // With no stack or heap left to report a failure, it still must not reach the caller.
    }
  }
}
