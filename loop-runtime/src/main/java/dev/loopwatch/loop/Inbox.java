package dev.loopwatch.loop;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The way into a loop from other threads.
 *
 * <p>Senders push onto a lock-free stack. The loop takes the whole stack at once and reverses it,
 * so what arrives meanwhile waits for the next iteration and a busy sender can't hold the loop in
 * one phase. Closing swaps in a marker, which makes "accepted" and "the loop has ended" exclusive.
 */
final class Inbox {
  private static final class Message {
    final Runnable action;
    @Nullable Message next;

    Message(Runnable action) {
      this.action = action;
    }
  }

  private static final Message CLOSED = new Message(() -> {});

  private final AtomicReference<@Nullable Message> newest = new AtomicReference<>();

  /** Any thread. Returns false if the loop has ended. */
  boolean offer(Runnable action) {
    Message message = new Message(action);
    do {
      message.next = newest.get();
      if (message.next == CLOSED) {
        return false;
      }
    } while (!newest.compareAndSet(message.next, message));
    return true;
  }

  boolean isEmpty() {
    return newest.get() == null;
  }

  void runAll() {
    if (isEmpty()) {
      return;
    }
    Message oldest = null;
    Message message = newest.getAndSet(null);
    while (message != null) {
      Message older = message.next;
      message.next = oldest;
      oldest = message;
      message = older;
    }
    for (; oldest != null; oldest = oldest.next) {
      oldest.action.run();
    }
  }

  boolean closeIfEmpty() {
    return newest.compareAndSet(null, CLOSED);
  }

  void close() {
    newest.set(CLOSED);
  }
}
