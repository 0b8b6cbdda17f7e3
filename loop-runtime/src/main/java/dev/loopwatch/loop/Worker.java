package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A further thread with a loop of its own, reached by messages.
 *
 * <pre>{@code
 * Worker<Integer, String> worker = Worker.start(loop, "hex",
 *     (workerLoop, port) -> port.onMessage(n -> port.post(Integer.toHexString(n))));
 * worker.onMessage(hex -> { System.out.println(hex); worker.close(); });
 * worker.post(255);
 * }</pre>
 *
 * <p>The worker keeps its parent alive until its own loop has ended. Closing the worker stops that
 * loop, and so does the end of the parent.
 *
 * @param <I> the type of the messages to the worker
 * @param <O> the type of the messages from the worker
 */
public final class Worker<I, O> extends Handle {
  private final EventLoop child;
  private final MessagePort<O, I> port;
  private final Promise<@Nullable Void> exited;

  /** Outlasts a close, so that the parent sees the exit. */
  private final Handle running;

  private Worker(EventLoop parent, EventLoop child) {
    super(parent);
    this.child = child;
    exited = new Promise<>(parent);
    port = new MessagePort<>(parent, false);
    running = new Handle(parent);
  }

  /** Starts a thread called {@code name}, whose loop begins with {@code main}. */
  public static <I, O> Worker<I, O> start(
      EventLoop parent, String name, BiConsumer<EventLoop, MessagePort<I, O>> main) {
    parent.checked(main);
    requireNonNull(name, "name");
    EventLoop child = new EventLoop(parent.settings, parent);
    Worker<I, O> worker = new Worker<>(parent, child);
    MessagePort<I, O> childPort = new MessagePort<>(child, true);
    worker.port.connect(childPort);
    Thread thread =
        new Thread(
            () -> {
              try {
                child.runToEnd(main, () -> main.accept(child, childPort));
                parent.post(() -> worker.exit(null));
              } catch (Throwable thrown) {
                parent.post(() -> worker.exit(thrown));
              }
            },
            name);
    thread.setDaemon(true);
    parent.pool().owned.start(thread);
    return worker;
  }

  private void exit(@Nullable Throwable failure) {
    close();
    running.close();
    exited.settle(null, failure);
    loop.callbacks.drain();
  }

  /** Sends a message to the worker's port. It is dropped if the worker has ended. */
  public void post(I message) {
    port.post(message);
  }

  /**
   * Sets what takes the worker's messages, including those that came before. Returns this worker.
   */
  public Worker<I, O> onMessage(Consumer<? super O> listener) {
    port.onMessage(listener);
    return this;
  }

  /** Returns a promise of the end of the worker's loop, rejected with the error that ended it. */
  public Promise<@Nullable Void> exited() {
    return exited;
  }

  @Override
  void reference(boolean wanted) {
    super.reference(wanted);
    running.reference(wanted);
  }

  @Override
  void release() {
    child.stop();
  }
}
