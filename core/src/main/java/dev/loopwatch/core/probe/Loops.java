package dev.loopwatch.core.probe;

import dev.loopwatch.core.event.CallbackPhase;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.probe.LoopRecognizer.Shape;
import dev.loopwatch.core.stack.FrameworkFrames;
import dev.loopwatch.core.stack.KnownFrames;
import dev.loopwatch.core.stack.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The threads that are known to run a loop. Any thread may call it, and no call blocks. */
public final class Loops {
  public static final int MAX_LOOPS = 4096;

  private static final int MAX_NAME_LENGTH = 200;

  /** Stands for a poll that is not a selector's. */
  private static final Object NO_SELECTOR = new Object();

  /**
   * Static, so that its address, length and type are constants to the JIT compiler: each task's
   * hooks read it three times. All instances share it, so a hit must be checked for its owner.
   */
  private static final @Nullable LoopProbe[] CACHE = new LoopProbe[ThreadProbes.CACHE_SLOTS];

  private final KnownFrames known;
  private final LoopRecognizer shapes;
  private final IntSupplier currentTid;
  private final Set<String> leftAlone = ConcurrentHashMap.newKeySet();
  private final LongSupplier clock;
  private final long thresholdNanos;
  private final Health health;
  private final Runnable onNewLoop;
  private final ThreadProbes<LoopProbe> probes = new ThreadProbes<>(CACHE);
  private final Nap nap = new Nap();

  /** Null until there is a scheduler. */
  private volatile @Nullable RecentSearches searches;

  /**
   * What this thread has polled when it was found to be no loop, which spares it a stack walk at
   * each poll. The value is a JDK type, so it can't pin the agent's class loader.
   */
  private static final ThreadLocal<Set<Object>> REJECTED =
      ThreadLocal.withInitial(() -> Collections.newSetFromMap(new WeakHashMap<>()));

  /** A Throwable would be quicker, but options of the JVM can cut its stack or leave it empty. */
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES);

  /**
   * Makes an empty table.
   *
   * @param clock gives nanoseconds that are never negative
   * @param currentTid gives the operating system's id of the calling thread, or 0
   * @param onNewLoop must not block
   */
  public Loops(
      KnownFrames known,
      LongSupplier clock,
      IntSupplier currentTid,
      long thresholdNanos,
      Health health,
      Runnable onNewLoop) {
    this.known = known;
    this.shapes = new LoopRecognizer(known);
    this.currentTid = currentTid;
    this.clock = clock;
    this.thresholdNanos = thresholdNanos;
    this.health = health;
    this.onNewLoop = onNewLoop;
  }

  public KnownFrames known() {
    return known;
  }

  public Nap nap() {
    return nap;
  }

  /** Returns the loops, oldest first. It is the same list until one comes or goes. */
  public List<LoopProbe> all() {
    return table().all();
  }

  /** Ends the watching of a framework's loops, whose hooks can't be trusted. */
  public void leaveAlone(String framework) {
    leftAlone.add(framework);
  }

  public boolean isLeftAlone(LoopProbe loop) {
    return isLeftAlone(loop.shape());
  }

  /** Watches {@code thread} if its stack shows a loop: an idle or stuck one fires no hook. */
  public void discover(Thread thread, List<StackTraceElement> frames) {
    Shape shape = shapes.of(thread, frames);
    if (shape != null && !isLeftAlone(shape)) {
      add(thread, shape);
    }
  }

  /** Watches a scheduler, unless that is done already. Only the agent's threads call it. */
  public synchronized void addScheduler(Scheduler scheduler, FrameworkFrames framework) {
    Shape shape = new Shape(framework, framework, true, true);
    if (isLeftAlone(shape)
        || isFull(table())
        || all().stream().anyMatch(loop -> standsFor(loop, scheduler))) {
      return;
    }
    RecentSearches recent = Objects.requireNonNullElseGet(searches, RecentSearches::new);
    searches = recent;
    LoopProbe loop =
        new LoopProbe(
            Thread.currentThread(),
            unusedName(scheduler.name(), all()),
            shape,
            clock,
            () -> 0,
            thresholdNanos,
            nap,
            new SchedulerProbe(scheduler, recent, thresholdNanos));
    probes.add(loop);
    onNewLoop.run();
  }

  /** Notes a regex search by a thread that is no loop, and may be a scheduler's. */
  public void regexBegin(@Nullable Object pattern, int inputLength) {
    RecentSearches recent = searches;
    if (recent != null) {
      recent.begin(pattern, inputLength);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  public @Nullable LoopProbe current() {
    Thread thread = Thread.currentThread();
    LoopProbe cached = CACHE[ThreadProbes.slotOf(thread)];
    return cached != null && cached.thread() == thread && cached.owner == this
        ? cached
        : probes.lookUp(thread);
  }

  /** Returns the calling thread's loop, or else the scheduler that has it for good. */
  public @Nullable LoopProbe currentOrItsScheduler() {
    LoopProbe loop = current();
    List<LoopProbe> others = table().threadless();
    for (int i = 0; loop == null && i < others.size(); i++) {
      SchedulerProbe scheduler = Objects.requireNonNull(others.get(i).scheduler());
      if (!scheduler.borrowsThreads() && scheduler.owns(Thread.currentThread())) {
        loop = others.get(i);
      }
    }
    return loop;
  }

  /** Watches the calling thread, which is about to poll {@code selector}, if it is a loop. */
  public @Nullable LoopProbe adoptCurrent(@Nullable Object selector) {
    Object polled = selector == null ? NO_SELECTOR : selector;
    Set<Object> rejected = REJECTED.get();
    if (rejected.contains(polled) || isFull(table())) {
      return null;
    }
    Thread thread = Thread.currentThread();
    List<StackTraceElement> frames = ownStack();
    Shape shape = shapes.of(thread, frames);
    if (shape == null || isLeftAlone(shape)) {
      rejected.add(polled);
      return null;
    }
    LoopProbe loop = add(thread, shape);
    if (loop != null && selector != null) {
      claimSelector(loop, selector, shape, frames.size());
    }
    return loop;
  }

  /**
   * Returns whether the calling loop polls {@code selector} as its own, and not on behalf of a
   * callback that no hook saw begin, as a blocking client does.
   */
  public boolean isOwnSelector(LoopProbe loop, Object selector) {
    if (selector == loop.selector) {
      return true;
    }
    List<StackTraceElement> frames = ownStack();
    Shape shape = shapes.of(loop.thread(), frames);
    return shape != null && claimSelector(loop, selector, shape, frames.size());
  }

  private static boolean claimSelector(LoopProbe loop, Object selector, Shape shape, int depth) {
    // Of a loop known by name it is only sure that it polls nearer its root than its callbacks do.
    if (!shape.polling() || (shape.byName() && depth > loop.selectorStackSize)) {
      return false;
    }
    loop.selector = selector;
    loop.selectorStackSize = depth;
    return true;
  }

  /** Returns whether a stack of a loop that seems stalled shows that its hooks lost track of it. */
  public boolean contradicts(LoopProbe loop, Snapshot snapshot, boolean inCallback) {
    List<StackTraceElement> frames = snapshot.frames();
    if (loop.shape().byName() || frames.isEmpty() || snapshot.topOnly()) {
      return false;
    }
    // With no shape, the loop is gone and its thread lives on.
    Shape shape = shapes.of(loop.thread(), frames);
    return shape == null || (inCallback && shape.polling());
  }

  /** Loads the classes that a new loop needs, which would otherwise hold up the first one. */
  public void rehearse() {
    Thread thread = Thread.currentThread();
    shapes.of(thread, ownStack());
    FrameworkFrames any = known.frameworks().get(0);
    LoopProbe loop =
        new LoopProbe(
            thread, "", new Shape(any, any, false, false), clock, currentTid, 0, nap, null);
    loop.callbackBegin(loop, CallbackPhase.POLL, 0);
    loop.callbacks().end();
    loop.iteration();
    new ThreadProbes<LoopProbe>().add(loop);
  }

  public void remove(List<LoopProbe> gone) {
    probes.remove(gone);
    gone.forEach(loop -> loop.dropped = true);
  }

  private @Nullable LoopProbe add(Thread thread, Shape shape) {
    while (true) {
      ThreadTable<LoopProbe> old = table();
      LoopProbe known = old.find(thread);
      if (known != null) {
        return known;
      }
      if (isFull(old)) {
        return null;
      }
      LoopProbe loop =
          new LoopProbe(
              thread,
              unusedName(shortName(thread), old.all()),
              shape,
              clock,
              currentTid,
              thresholdNanos,
              nap,
              null);
      loop.owner = this;
      if (probes.addIfStill(old, loop)) {
        onNewLoop.run();
        return loop;
      }
    }
  }

  public static String shortName(Thread thread) {
    String name = thread.getName();
    return name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
  }

  /** Returns the name, with a suffix such as {@code #2} if another loop has that name. */
  private static String unusedName(String base, List<LoopProbe> others) {
    Set<String> used = new HashSet<>();
    for (LoopProbe loop : others) {
      // Holding every name would make garbage with the square of the number of loops.
      if (loop.name().startsWith(base)) {
        used.add(loop.name());
      }
    }

    String name = base;
    for (int copy = 2; used.contains(name); copy++) {
      name = base + "#" + copy;
    }
    return name;
  }

  @SuppressWarnings("ReferenceEquality") // A framework's own equals may do anything.
  private static boolean standsFor(LoopProbe loop, Scheduler scheduler) {
    SchedulerProbe probe = loop.scheduler();
    return probe != null && probe.scheduler().identity() == scheduler.identity();
  }

  private boolean isLeftAlone(Shape shape) {
    return leftAlone.contains(shape.framework().name())
        || leftAlone.contains(shape.runner().name());
  }

  private boolean isFull(ThreadTable<LoopProbe> loops) {
    boolean full = loops.all().size() >= MAX_LOOPS;
    if (full) {
      health.tellOnce(
          "loops", "watching " + MAX_LOOPS + " loops, the most it can: further ones are left out");
    }
    return full;
  }

  private ThreadTable<LoopProbe> table() {
    return probes.table();
  }

  private static List<StackTraceElement> ownStack() {
    List<StackTraceElement> frames = new ArrayList<>();
    WALKER.forEach(frame -> frames.add(frame.toStackTraceElement()));
    return frames;
  }
}
