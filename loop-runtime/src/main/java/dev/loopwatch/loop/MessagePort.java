package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One end of the channel between a loop and a {@link Worker}. Messages arrive in order, in the poll
 * phase. They are passed, not copied: send immutable objects, or leave them alone afterwards. Their
 * queue has no bound.
 *
 * @param <I> the type of the messages that come in
 * @param <O> the type of the messages that go out
 */
public final class MessagePort<I, O> {
  private final EventLoop loop;
  private final Queue<I> unread = new ArrayDeque<>();
  private final boolean keepsAlive;
  private @Nullable MessagePort<O, I> peer;
  private @Nullable Consumer<? super I> listener;
  private @Nullable Handle listening;
  private boolean closed;

  MessagePort(EventLoop loop, boolean keepsAlive) {
    this.loop = loop;
    this.keepsAlive = keepsAlive;
  }

  void connect(MessagePort<O, I> other) {
    peer = other;
    other.peer = this;
  }

  /** Sends a message. It is dropped if the other end has closed or its loop has ended. */
  public void post(O message) {
    loop.checkThread();
    requireNonNull(message, "message");
    MessagePort<O, I> to = requireNonNull(peer);
    to.loop.post(() -> to.receive(message));
  }

  /**
   * Sets what takes the messages, including those that came before. From then on the port keeps the
   * worker's loop alive, until it is closed.
   */
  public void onMessage(Consumer<? super I> listener) {
    this.listener = loop.checked(listener);
    if (keepsAlive && listening == null && !closed) {
      listening = loop.keepAlive();
    }
    if (!unread.isEmpty()) {
      loop.post(this::deliver);
    }
  }

  /** Stops receiving, so that the worker ends when its other work is done. It can still post. */
  public void close() {
    loop.checkThread();
    closed = true;
    unread.clear();
    if (listening != null) {
      listening.close();
    }
  }

  private void receive(I message) {
    if (!closed) {
      unread.add(message);
      deliver();
    }
  }

  private void deliver() {
    while (listener != null && !unread.isEmpty()) {
      Consumer<? super I> current = listener;
      I message = unread.remove();
      loop.callbacks.run(Phase.POLL, current, () -> current.accept(message));
    }
  }
}
