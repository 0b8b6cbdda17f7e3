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
 */
public final class Bridge {
  public static final int VERSION = 1;

  /** The low bits of a signal are its kind; the rest are its value. */
  public static final int KIND_BITS = 8;

  private static volatile @Nullable ObjLongConsumer<@Nullable Object> receiver;
  private static volatile @Nullable Consumer<Throwable> failures;

  private Bridge() {}

  /** Returns the version of the bridge in this JVM, which an older jar may have put there. */
  public static int version() {
    return VERSION;
  }

  /** Sends signals to {@code newReceiver}, unless another agent has the bridge. */
  public static synchronized boolean claim(
      ObjLongConsumer<@Nullable Object> newReceiver, Consumer<Throwable> newFailures) {
    if (receiver != null) {
      return false;
    }
    failures = newFailures;
    receiver = newReceiver;
    return true;
  }

  /** Lets go of the agent. Instrumented methods that are still running then signal to nobody. */
  public static synchronized void release() {
    receiver = null;
    failures = null;
  }

  /** Passes a signal to the agent. It never throws. */
  public static void signal(@Nullable Object subject, int kind, long value) {
    ObjLongConsumer<@Nullable Object> current = receiver;
    if (current != null) {
      try {
        current.accept(subject, value << KIND_BITS | kind);
      } catch (Throwable failure) {
        try {
          Consumer<Throwable> handler = failures;
          if (handler != null) {
            handler.accept(failure);
          }
        } catch (Throwable ignored) {
          // With no stack or heap left to report a failure, it still must not reach the caller.
        }
      }
    }
  }
}
