package dev.loopwatch.agent.inspect;

import dev.loopwatch.agent.diagnose.Frames;
import dev.loopwatch.agent.diagnose.Snapshot;
import dev.loopwatch.agent.options.Stacks;
import dev.loopwatch.export.Health;
import dev.loopwatch.export.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots of threads in the gentlest way that the JVM has. One thread makes and uses it,
 * and not one that keeps time, since a capture can take as long as the code that it waits for.
 *
 * <p>From Java 21 a thread's stack can be taken while the others run, but only its top. Before
 * that, and for a deeper stack, all threads are stopped, once for a whole batch.
 */
public final class StackCamera {
  /** Frames further down than this are not read. */
  private static final int MAX_DEPTH = 32_768;

  private static final int MAX_LOCK_CHAIN = 32;
  private static final boolean HANDSHAKES = Runtime.version().feature() >= 21;

  /** The JVM's own threads, which count as runnable while they wait inside it. */
  private static final Set<String> ALWAYS_RUNNABLE =
      Set.of(
          "Reference Handler",
          "Signal Dispatcher",
          "Notification Thread",
          "Attach Listener",
          "DestroyJavaVM");

  private final Stacks mode;
  private final @Nullable Management management = Management.ifPresent();
  private final Clocks clocks = new Clocks();
  private final Safepoints safepoints;
  private final int handshakeDepth;
  private final LongSupplier safepointClock;
  private long pauseNanos;
  private long waitedNanos;

  /**
   * The result of one capture.
   *
   * @param snapshots in the order of the threads asked for
   * @param pauseNanos how long other threads were stopped for it
   * @param waitedNanos how long it waited for threads to come to a point where a stack can be taken
   */
  public record Shot(List<Snapshot> snapshots, long pauseNanos, long waitedNanos) {}

  /** Makes a camera that takes all its waiting for a pause of the JVM. */
  public StackCamera(Stacks mode, Health health) {
    this(mode, SafepointClock.ABSENT, health);
  }

  /** Makes a camera that reads its pauses from a {@link SafepointClock}. */
  public StackCamera(Stacks mode, LongSupplier safepointClock, Health health) {
    this.mode = mode;
    this.safepointClock = safepointClock;
    boolean countedLoopsPoll =
        Management.vmOption("UseCountedLoopSafepoints").map(Boolean::parseBoolean).orElse(false);
    this.safepoints =
        new Safepoints(mode, countedLoopsPoll, this::noJavaCodeRuns, System::nanoTime, health);
    this.handshakeDepth =
        Management.vmOption("MaxJavaStackTraceDepth")
            .map(Integer::parseInt)
            .filter(depth -> depth > 0)
            .orElse(1024);
  }

  public Shot take(List<Thread> threads) {
    pauseNanos = 0;
    waitedNanos = 0;
    Map<Long, Thread> wanted = new LinkedHashMap<>();
    threads.forEach(thread -> wanted.put(Clocks.id(thread), thread));
    Map<Long, ThreadView> views = glance(wanted);
    if (mode != Stacks.OFF) {
      for (ThreadView view : views.values()) {
        Thread owner = view.ownerId() == ThreadView.NOBODY ? null : find(view.ownerId());
        if (owner != null) {
          wanted.put(view.ownerId(), owner);
        }
      }
      views.putAll(HANDSHAKES ? oneByOne(wanted) : allAtOnce(wanted));
    }
    List<Snapshot> snapshots = new ArrayList<>();
    for (Thread thread : threads) {
      ThreadView view = views.getOrDefault(Clocks.id(thread), ThreadView.ENDED);
      snapshots.add(
          new Snapshot(
              trimmed(view), view.state(), view.inNative(), lock(view, views), view.onObject()));
    }
    return new Shot(snapshots, pauseNanos, waitedNanos);
  }

  /** Describes threads without their stacks, which stops nobody. */
  private Map<Long, ThreadView> glance(Map<Long, Thread> threads) {
    return view(threads, 0);
  }

  private Map<Long, ThreadView> view(Map<Long, Thread> threads, int depth) {
    Map<Long, ThreadView> views = new HashMap<>();
    if (management == null) {
      threads.forEach(
          (id, thread) -> {
            List<StackTraceElement> frames =
                depth == 0 ? List.of() : List.of(thread.getStackTrace());
            views.put(id, ThreadView.bare(thread.getName(), thread.getState(), frames));
          });
      return views;
    }
    long[] ids = threads.keySet().stream().mapToLong(Long::longValue).toArray();
    List<ThreadView> inOrder = management.view(ids, depth);
    for (int i = 0; i < ids.length; i++) {
      views.put(ids[i], inOrder.get(i));
    }
    return views;
  }

  private Map<Long, ThreadView> oneByOne(Map<Long, Thread> threads) {
    Map<Long, ThreadView> views = new HashMap<>();
    Map<Long, Thread> tooDeep = new HashMap<>();
    Wait wait = new Wait(clocks);
    threads.forEach(
        (id, thread) -> {
          List<StackTraceElement> frames = List.of(thread.getStackTrace());
          views.put(id, glance(Map.of(id, thread)).getOrDefault(id, ThreadView.ENDED).with(frames));
          if (frames.size() >= handshakeDepth && management != null) {
            tooDeep.put(id, thread);
          }
        });
    waitedNanos += wait.nanos();
    if (!tooDeep.isEmpty()) {
      views.putAll(allAtOnce(tooDeep));
    }
    return views;
  }

  private Map<Long, ThreadView> allAtOnce(Map<Long, Thread> threads) {
    if (!safepoints.allowed()) {
      return Map.of();
    }
    Wait wait = new Wait(clocks);
    long gcBefore = clocks.gcPauses();
    long stoppedBefore = safepointClock.getAsLong();
    Map<Long, ThreadView> views = view(threads, MAX_DEPTH);
    long stopped = safepointClock.getAsLong() - stoppedBefore - (clocks.gcPauses() - gcBefore);
    long pause = stoppedBefore < 0 ? wait.nanos() : Math.max(0, stopped);
    pauseNanos += pause;
    waitedNanos += pause;
    safepoints.took(pause);
    return views;
  }

  /** A carrier of virtual threads counts as waiting while it runs one, so newer JVMs can't tell. */
  private boolean noJavaCodeRuns() {
    if (management == null || HANDSHAKES) {
      return false;
    }
    return management.view(management.allThreadIds(), 0).stream()
        .filter(view -> view.state() == Thread.State.RUNNABLE && !view.inNative())
        .map(ThreadView::name)
        .allMatch(
            name ->
                ALWAYS_RUNNABLE.contains(name)
                    || name.startsWith("loopwatch-")
                    || name.equals(Thread.currentThread().getName()));
  }

  private Snapshot.@Nullable Lock lock(ThreadView waiter, Map<Long, ThreadView> views) {
    if (waiter.ownerName() == null) {
      return null;
    }
    ThreadView owner = views.getOrDefault(waiter.ownerId(), ThreadView.ENDED);
    // The chain is read while threads run, so it counts only if nobody in it has moved since.
    List<ThreadView> cycle = waiter.waitsForOwner() ? cycleFrom(waiter.ownerId()) : List.of();
    boolean deadlock = !cycle.isEmpty() && cycle.equals(cycleFrom(waiter.ownerId()));
    return new Snapshot.Lock(waiter.ownerName(), trimmed(owner), deadlock);
  }

  /** Follows owners until one comes up twice. Returns nothing if one of them can go on. */
  private List<ThreadView> cycleFrom(long first) {
    Map<Long, ThreadView> chain = new LinkedHashMap<>();
    long id = first;
    while (!chain.containsKey(id)) {
      ThreadView view =
          management == null ? ThreadView.ENDED : management.view(new long[] {id}, 0).get(0);
      if (!view.waitsForOwner() || chain.size() == MAX_LOCK_CHAIN) {
        return List.of();
      }
      chain.put(id, view);
      id = view.ownerId();
    }
    return List.copyOf(chain.values());
  }

  private static List<StackTraceElement> trimmed(ThreadView view) {
    return Frames.trim(view.frames().toArray(new StackTraceElement[0]));
  }

  private static @Nullable Thread find(long id) {
    return Threads.all().stream()
        .filter(thread -> Clocks.id(thread) == id)
        .findFirst()
        .orElse(null);
  }
}
