package dev.loopwatch.agent.inspect;

import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.options.Stacks;
import dev.loopwatch.core.sample.Camera;
import dev.loopwatch.core.sample.Urgency;
import dev.loopwatch.core.stack.KnownFrames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads stacks in the gentlest way that the JVM has. One thread uses it, and not one that keeps
 * time, since a read can take as long as the code that it waits for.
 *
 * <p>From Java 21 a thread's stack can be taken while the others run, but only its top. Before
 * that, and for a deeper stack, all threads are stopped. The JVM then spends about 4 µs and 5 KB of
 * native memory on each frame, and frees none of it until the pause is over. So each pause reads a
 * bounded number of frames, whatever the number of threads and their depth.
 */
final class StackReader {

  static final int MAX_THREADS_PER_PAUSE = 32;

  /** Between two pauses the application runs for this many times the first. */
  static final int REST_FACTOR = 3;

  private static final int FRAMES_PER_PAUSE = 4096;
  private static final boolean HANDSHAKES = Runtime.version().feature() >= 21;

  /** What one call read. A thread that may not be stopped just now has no view. */
  static final class Result {
    /** By thread id, with trimmed frames. */
    final Map<Long, ThreadView> views = new HashMap<>();

    /** How long other threads were stopped. */
    long pauseNanos;

    /** How long it waited for threads to come to a point where a stack can be taken. */
    long waitedNanos;

    /** How many frames the JVM made objects of. */
    long frames;
  }

  private final @Nullable Management management = Management.ifPresent();
  private final KnownFrames known;
  private final PauseMeter meter;
  private final VirtualThreads virtual;
  private final Safepoints safepoints;
  private final int handshakeDepth;

  /** Frames further down than this are not read. */
  private final int maxDepth;

  /** Follows the depth of the stacks lately seen, so that few have to be read twice. */
  private int threadsPerPause = MAX_THREADS_PER_PAUSE;

  StackReader(
      Stacks mode,
      KnownFrames known,
      PauseMeter meter,
      VirtualThreads virtual,
      int maxDepth,
      Health health) {
    this.maxDepth = maxDepth;
    this.virtual = virtual;
    this.known = known;
    this.meter = meter;
    this.safepoints =
        new Safepoints(
            mode,
            Safepoints.countedLoopsPoll(),
            new RunningThreads(management),
            System::nanoTime,
            health);
    this.handshakeDepth =
        Management.vmOption("MaxJavaStackTraceDepth")
            .map(Integer::parseInt)
            .map(depth -> depth == 0 ? Camera.WHOLE : depth)
            .orElse(1024);
  }

  /** Describes a thread without its stack, which stops nobody. */
  ThreadView glance(Thread thread) {
    if (VirtualThreads.isVirtual(thread)) {
      return virtual.glance(thread);
    }
    return management == null ? view(List.of(thread), 0).get(0) : management.glance(thread);
  }

  /**
   * Reads at least the top {@code depth} frames of {@code threads}, for the sake of those whose ids
   * are in {@code stalled}.
   */
  Result read(Collection<Thread> threads, Urgency urgency, int depth, Set<Long> stalled) {
    Result result = new Result();
    Deque<Thread> unread = new ArrayDeque<>();
    if (HANDSHAKES) {
      result.waitedNanos =
          meter.waitOf(() -> readOneByOne(threads, urgency, depth, result, unread));
    } else {
      unread.addAll(threads);
    }
    if (!unread.isEmpty() && safepoints.allowed(urgency, stalled)) {
      readInPauses(unread, depth, result);
    }
    return result;
  }

  /** If that read was slow, the next ones stop all threads only when that is sure to be quick. */
  void backOffAfter(Result result) {
    safepoints.took(result.pauseNanos);
  }

  private void readOneByOne(
      Collection<Thread> threads,
      Urgency urgency,
      int depth,
      Result result,
      Deque<Thread> tooDeep) {
    for (Thread thread : threads) {
      ThreadView before = glance(thread);
      List<StackTraceElement> frames = List.of(thread.getStackTrace());
      ThreadView after = glance(thread);
      result.frames += frames.size();
      boolean cut = frames.size() >= handshakeDepth;
      boolean wantsMore =
          cut && frames.size() < depth && management != null && !VirtualThreads.isVirtual(thread);
      if (wantsMore) {
        tooDeep.add(thread);
      }
      // The top may lack the line to blame. Before a stall, it is better to wait for all of it.
      if (!(wantsMore && depth == Camera.WHOLE && urgency == Urgency.NEAR_STALL)) {
        ThreadView view = ThreadView.between(before, frames, after).with(frames, cut);
        result.views.put(Clocks.id(thread), view.trimmed(known));
      }
    }
  }

  private void readInPauses(Deque<Thread> unread, int depth, Result result) {
    long pause = 0;
    while (!unread.isEmpty() && result.pauseNanos < Safepoints.SLOW_NANOS) {
      LockSupport.parkNanos(pause * REST_FACTOR);
      long before = result.pauseNanos;
      if (depth == Camera.WHOLE) {
        readWhole(unread, result);
      } else {
        readTops(unread, Math.max(1, Math.min(depth, maxDepth)), result);
      }
      pause = result.pauseNanos - before;
    }
    result.waitedNanos += result.pauseNanos;
  }

  private void readTops(Deque<Thread> unread, int depth, Result result) {
    List<Thread> batch = nextBatch(unread, Math.max(1, FRAMES_PER_PAUSE / depth));
    List<ThreadView> views = readInOnePause(batch, depth, result);
    for (int i = 0; i < batch.size(); i++) {
      result.views.put(Clocks.id(batch.get(i)), views.get(i).trimmed(known));
    }
  }

  /** Puts back the threads whose stacks were too deep for their share of the pause. */
  private void readWhole(Deque<Thread> unread, Result result) {
    List<Thread> batch = nextBatch(unread, threadsPerPause);
    int share = batch.size() == 1 ? maxDepth : FRAMES_PER_PAUSE / batch.size();
    List<ThreadView> views = readInOnePause(batch, share, result);
    int deepest = 1;
    for (int i = batch.size() - 1; i >= 0; i--) {
      ThreadView view = views.get(i);
      deepest = Math.max(deepest, view.frames().size());
      if (!view.topOnly() || batch.size() == 1) {
        result.views.put(Clocks.id(batch.get(i)), view.trimmed(known));
      } else {
        unread.addFirst(batch.get(i));
      }
    }
    threadsPerPause =
        Math.max(1, Math.min(MAX_THREADS_PER_PAUSE, FRAMES_PER_PAUSE / (2 * deepest)));
  }

  private List<Thread> nextBatch(Deque<Thread> unread, int size) {
    List<Thread> batch = new ArrayList<>();
    while (!unread.isEmpty() && batch.size() < (management == null ? 1 : size)) {
      batch.add(unread.remove());
    }
    return batch;
  }

  private List<ThreadView> readInOnePause(List<Thread> batch, int depth, Result result) {
    List<ThreadView> views = new ArrayList<>();
    // One frame more shows whether the stack goes on.
    result.pauseNanos +=
        meter.pauseOfCapture(() -> views.addAll(view(batch, depth + 1)), () -> framesOf(views));
    result.frames += framesOf(views);
    views.replaceAll(view -> view.cutTo(depth));
    return views;
  }

  private static long framesOf(List<ThreadView> views) {
    return views.stream().mapToLong(view -> view.frames().size()).sum();
  }

  private List<ThreadView> view(List<Thread> threads, int depth) {
    if (management != null) {
      return management.view(threads.stream().mapToLong(Clocks::id).toArray(), depth);
    }
    return threads.stream()
        .map(
            thread ->
                ThreadView.bare(
                    thread.getName(),
                    thread.getState(),
                    depth == 0 ? List.of() : List.of(thread.getStackTrace())))
        .toList();
  }
}
