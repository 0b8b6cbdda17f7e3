package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A single-threaded event loop that runs callbacks in the order Node does.
 *
 * <pre>{@code
 * EventLoop.create().run(loop -> {
 *   loop.setTimeout(Duration.ofMillis(10), () -> System.out.println("third"));
 *   loop.nextTick(() -> System.out.println("second"));
 *   System.out.println("first");
 * });
 * }</pre>
 *
 * <p>An iteration has the phases pending, idle, prepare, poll, check, close and timers. After every
 * callback all ticks run, then all microtasks. The loop ends when nothing keeps it alive: no timer,
 * immediate, open handle or unfinished job. A loop runs once.
 *
 * <p>Other threads come in through {@link #execute}.
 */
public final class EventLoop implements Executor {
  private static final ThreadLocal<EventLoop> CURRENT = new ThreadLocal<>();

  final Settings settings;
  final Callbacks callbacks = new Callbacks();
  final Inbox inbox = new Inbox();
  final Poller poller = new Poller(inbox, callbacks);
  final Phases phases = new Phases(this);
  final Timers timers;
  final Activity activity;
  final SocketMemory socketMemory;
  final Set<Handle> handles = new LinkedHashSet<>();

  private final WorkerPool pool;
  private final AtomicBoolean started;

  /** The timers, handles and jobs that keep the loop alive. */
  int references;

  /** Set while the loop runs. A stale read can't make another thread find itself here. */
  private @Nullable Thread thread;

  /** A worker loop is given its parent's pool threads; any other loop owns its own. */
  EventLoop(Settings settings, @Nullable EventLoop parent) {
    this.settings = settings;
    started = new AtomicBoolean(parent != null); // Its own thread runs a worker loop, and no other.
    timers = new Timers(this, settings.clock());
    activity = new Activity(settings.clock());
    socketMemory = new SocketMemory(settings.maxUnsentBytes());
    pool = new WorkerPool(this, parent == null ? null : parent.pool);
  }

  /**
   * Returns a new loop with default settings.
   *
   * @throws IllegalArgumentException if {@code UV_THREADPOOL_SIZE} is not a number from 1 to 1024
   */
  public static EventLoop create() {
    return builder().build();
  }

  /** Returns a builder, for a loop with other settings. */
  public static LoopBuilder builder() {
    return new LoopBuilder();
  }

  /**
   * Returns the loop that is running on this thread.
   *
   * @throws IllegalStateException if there is none
   */
  public static EventLoop current() {
    EventLoop loop = CURRENT.get();
    if (loop == null) {
      throw new IllegalStateException(
          "No event loop runs on thread \"" + Thread.currentThread().getName() + "\"");
    }
    return loop;
  }

  /**
   * Runs {@code main} and then the loop on the calling thread, until nothing keeps it alive, it is
   * {@linkplain #stop stopped} or the thread is interrupted.
   *
   * <p>An exception or rejection that no handler takes ends the loop and is thrown from here, a
   * checked one inside a {@link CompletionException}.
   */
  public void run(Consumer<EventLoop> main) {
    requireNonNull(main, "main");
    if (CURRENT.get() != null) {
      throw new IllegalStateException("This thread already runs an event loop. Use start().");
    }
    claim();
    runToEnd(main, () -> main.accept(this));
  }

  /**
   * Like {@link #run}, on a new thread with the loop's name. An error that ends the loop also goes
   * to that thread's uncaught exception handler, which by default prints it.
   *
   * @return a future that completes when the loop has ended
   */
  public CompletableFuture<@Nullable Void> start(Consumer<EventLoop> main) {
    requireNonNull(main, "main");
    claim();
    CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    Runnable body =
        () -> {
          try {
            runToEnd(main, () -> main.accept(this));
            ended.complete(null);
          } catch (RuntimeException | Error e) {
            ended.completeExceptionally(e);
            throw e;
          }
        };
    Thread own = new Thread(body, settings.name());
    own.setDaemon(false);
    own.start();
    return ended;
  }

  private void claim() {
    if (started.getAndSet(true)) {
      throw new IllegalStateException("An event loop runs only once. Create another.");
    }
  }

  /** Profilers rely on this frame being on the stack for as long as the loop lives. */
  void runToEnd(Object origin, Runnable main) {
    thread = Thread.currentThread();
    CURRENT.set(this);
    activity.start();
    try {
      callbacks.run(Phase.MAIN, origin, main);
      phases.runWhileAlive();
    } finally {
      end();
    }
    Throwable failure = callbacks.failure();
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw failure instanceof RuntimeException e ? e : new CompletionException(failure);
    }
  }

  private void end() {
    callbacks.halt();
    inbox.close();
    activity.end();
    try {
      poller.close(); // First, so that waiting for threads below is not taken for a blocked loop.
      List.copyOf(handles).forEach(Handle::close);
      pool.close();
    } finally {
      thread = null;
      CURRENT.remove();
    }
  }

  /**
   * Ends the loop once the running callback returns. No other callback runs, not even a close
   * callback. Every handle is closed, worker loops are stopped and pool threads are interrupted.
   * Any thread may call this. It doesn't wait: {@link #run} returns once those threads have ended,
   * or after a second if one ignores its interrupt.
   */
  public void stop() {
    callbacks.halt();
    poller.wake();
  }

  /**
   * Runs {@code task} in the poll phase. Any thread may call this, also before the loop runs, and
   * each thread's tasks run in its order. A loop doesn't wait for tasks that may yet come: see
   * {@link #keepAlive}.
   *
   * @throws RejectedExecutionException if the loop has ended
   */
  @Override
  public void execute(Runnable task) {
    requireNonNull(task, "task");
    if (!post(() -> callbacks.run(Phase.POLL, task))) {
      throw new RejectedExecutionException("The event loop has ended");
    }
  }

  /** Any thread. Queues a step of the runtime's own; returns false if the loop has ended. */
  boolean post(Runnable step) {
    boolean accepted = inbox.offer(step);
    poller.wake();
    return accepted;
  }

  /** Keeps the loop alive until the returned handle is closed. */
  public Handle keepAlive() {
    checkThread();
    return new Handle(this);
  }

  /**
   * Runs {@code callback} once, no sooner than {@code delay} from now. Less than 1 ms means 1 ms.
   */
  public Timer setTimeout(Duration delay, Runnable callback) {
    return timers.start(delay, false, checked(callback));
  }

  /**
   * Runs {@code callback} repeatedly. Each period counts from the start of the run before it, so
   * runs that a blocked loop missed are not made up for. Less than 1 ms means 1 ms.
   */
  public Timer setInterval(Duration period, Runnable callback) {
    return timers.start(period, true, checked(callback));
  }

  /** Runs {@code callback} in the next check phase, which follows poll. */
  public Immediate setImmediate(Runnable callback) {
    Immediate immediate = new Immediate(this, checked(callback));
    phases.immediates.add(immediate);
    return immediate;
  }

  /**
   * Runs {@code callback} as soon as the current one returns, ahead of microtasks. Ticks that keep
   * queueing ticks starve timers and I/O: use {@link #setImmediate} to repeat.
   */
  public void nextTick(Runnable callback) {
    callbacks.nextTick(checked(callback));
  }

  /** Runs {@code callback} after the ticks, in the queue that the steps of promises use. */
  public void queueMicrotask(Runnable callback) {
    callbacks.queueMicrotask(checked(callback));
  }

  /** Returns 0 in an ordinary callback, 1 in a tick or microtask that it queued, and so on. */
  public long tickDepth() {
    checkThread();
    return callbacks.depth();
  }

  /** Runs {@code callback} in every iteration, and keeps poll from waiting, until closed. */
  public Handle onIdle(Runnable callback) {
    return phases.idle.add(checked(callback));
  }

  /** Runs {@code callback} just before every poll, until closed. */
  public Handle onPrepare(Runnable callback) {
    return phases.prepare.add(checked(callback));
  }

  /** Calls {@code action} for each item, and yields to poll every 5 ms. */
  public <T> Promise<@Nullable Void> forEachInSlices(
      Iterable<T> items, Consumer<? super T> action) {
    return forEachInSlices(items, Duration.ofMillis(5), action);
  }

  /**
   * Calls {@code action} for each item, starting in the next check phase, and yields to poll
   * whenever it has run for {@code slice}. The first exception ends the work and rejects the
   * promise.
   */
  public <T> Promise<@Nullable Void> forEachInSlices(
      Iterable<T> items, Duration slice, Consumer<? super T> action) {
    return new Slices<>(this, items.iterator(), slice, checked(action)).start();
  }

  /** Sets what takes the exceptions that callbacks throw. With a handler, the loop goes on. */
  public void onUncaughtException(Consumer<Throwable> handler) {
    callbacks.onUncaughtException(checked(handler));
  }

  /**
   * Sets what takes a rejection that has no handler once the ticks and microtasks have run. By
   * default it counts as an uncaught exception.
   */
  public void onUnhandledRejection(Consumer<Throwable> handler) {
    callbacks.onUnhandledRejection(checked(handler));
  }

  /** Returns the pool for blocking work. */
  public WorkerPool pool() {
    return pool;
  }

  /** Returns a disabled monitor with a resolution of 10 ms. Any thread may call this. */
  public DelayMonitor monitorEventLoopDelay() {
    return monitorEventLoopDelay(Duration.ofMillis(10));
  }

  /**
   * Returns a disabled monitor that takes a sample each {@code resolution}. Any thread may call
   * this.
   *
   * @throws IllegalArgumentException if {@code resolution} is less than 1 ms
   */
  public DelayMonitor monitorEventLoopDelay(Duration resolution) {
    return new DelayMonitor(activity, poller, resolution);
  }

  /** Returns how the loop has spent its time so far. Any thread may call this. */
  public Utilization eventLoopUtilization() {
    return activity.utilization();
  }

  /** Returns whether the caller is on this loop's thread. Any thread may call this. */
  public boolean inLoop() {
    return Thread.currentThread() == thread;
  }

  /** Checks the thread, and that the callback is not null. */
  <C> C checked(C callback) {
    checkThread();
    return requireNonNull(callback, "callback");
  }

  void checkThread() {
    if (!inLoop()) {
      throw wrongThread();
    }
  }

  private IllegalStateException wrongThread() {
    Thread owner = thread;
    String caller =
        "Called on thread \"" + Thread.currentThread().getName() + "\", but the event loop ";
    if (owner != null) {
      return new IllegalStateException(
          caller
              + "runs on \""
              + owner.getName()
              + "\". Hand the call over with loop.execute(...).");
    }
    return new IllegalStateException(
        caller
            + (callbacks.isHalted()
                ? "has ended."
                : "is not running yet. Call from inside loop.run(...)."));
  }
}
