package dev.loopwatch.agent.inspect;

import dev.loopwatch.core.event.PausedBy;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.guard.Threads;
import dev.loopwatch.core.measure.OwnPauses;
import dev.loopwatch.core.options.Stacks;
import dev.loopwatch.core.pool.PrivateFields;
import dev.loopwatch.core.sample.Camera;
import dev.loopwatch.core.sample.Urgency;
import dev.loopwatch.core.stack.KnownFrames;
import dev.loopwatch.core.stack.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots of stalled threads, each with the owner of the lock that it wants. One thread
 * uses it, as {@link StackReader} demands.
 */
public final class StackCamera implements Camera {
  static final int MAX_DEPTH = 8192;

  private final Stacks mode;
  private final @Nullable Management management = Management.ifPresent();
  private final VirtualThreads virtual;
  private final StackReader reader;

  /** Makes a camera that takes all its waiting for a pause of the JVM, and tells nobody of it. */
  public StackCamera(Stacks mode, KnownFrames known, Health health) {
    this(
        mode,
        known,
        new PauseMeter(new OwnPauses(System::nanoTime), PausedBy.LOOPWATCH, SafepointClock.ABSENT),
        new PrivateFields(type -> {}),
        health);
  }

  public StackCamera(
      Stacks mode, KnownFrames known, PauseMeter meter, PrivateFields fields, Health health) {
    this.virtual = new VirtualThreads(fields);
    this.mode = mode;
    this.reader = new StackReader(mode, known, meter, virtual, MAX_DEPTH, health);
  }

  @Override
  public Shot glance(List<Thread> threads) {
    return shotOf(threads, glancesAt(threads), Map.of(), new StackReader.Result());
  }

  @Override
  public Shot take(List<Thread> threads, Urgency urgency, int depth) {
    Map<Long, ThreadView> views = glancesAt(threads);
    Map<Long, Thread> holders = holdersFor(threads, views);
    Set<Thread> wanted = new LinkedHashSet<>(threads);
    wanted.addAll(holders.values());
    StackReader.Result stacks =
        mode == Stacks.OFF
            ? new StackReader.Result()
            : reader.read(wanted, urgency, depth, views.keySet());
    reader.backOffAfter(stacks);
    views.putAll(stacks.views);
    return shotOf(threads, views, holders, stacks);
  }

  private Map<Long, ThreadView> glancesAt(List<Thread> threads) {
    Map<Long, ThreadView> views = new HashMap<>();
    threads.forEach(thread -> views.put(Clocks.id(thread), reader.glance(thread)));
    return views;
  }

  private Shot shotOf(
      List<Thread> threads,
      Map<Long, ThreadView> views,
      Map<Long, Thread> holders,
      StackReader.Result stacks) {
    List<Snapshot> snapshots = new ArrayList<>();
    List<Long> waits = new ArrayList<>();
    for (Thread thread : threads) {
      ThreadView view = views.getOrDefault(Clocks.id(thread), ThreadView.ENDED);
      Snapshot.Lock lock = lock(thread, view, holders.get(view.ownerId()), views);
      snapshots.add(
          new Snapshot(view.frames(), view.topOnly(), view.state(), lock, view.onObject()));
      waits.add(view.state() == Thread.State.RUNNABLE ? NO_WAIT : view.waits());
    }
    return new Shot(snapshots, waits, stacks.pauseNanos, stacks.waitedNanos);
  }

  /** Returns the threads that hold the wanted locks, by the id that the JVM gives for each. */
  private Map<Long, Thread> holdersFor(List<Thread> waiters, Map<Long, ThreadView> views) {
    Set<Long> ids = views.values().stream().map(ThreadView::ownerId).collect(Collectors.toSet());
    Map<Long, Thread> holders = new HashMap<>();
    if (ids.equals(Set.of(ThreadView.NOBODY))) {
      return holders;
    }
    for (Thread one : Threads.all()) {
      if (ids.contains(Clocks.id(one))) {
        // The monitor of a mounted virtual thread is said to be its carrier's.
        Thread mounted = VirtualThreads.isCarrier(one) ? virtual.mountedOn(one) : null;
        holders.put(Clocks.id(one), mounted != null ? mounted : one);
      }
    }
    for (Thread waiter : waiters) {
      long id = views.getOrDefault(Clocks.id(waiter), ThreadView.ENDED).ownerId();
      Thread unlisted =
          id == ThreadView.NOBODY || holders.containsKey(id)
              ? null
              : virtual.holderOfLockWantedBy(waiter);
      if (unlisted != null) {
        holders.put(Clocks.id(unlisted), unlisted);
      }
    }
    return holders;
  }

  private Snapshot.@Nullable Lock lock(
      Thread thread, ThreadView waiter, @Nullable Thread holder, Map<Long, ThreadView> views) {
    if (waiter.ownerName() == null) {
      return null;
    }
    long id = Clocks.id(thread);
    long holderId = holder == null ? waiter.ownerId() : Clocks.id(holder);
    Map<Long, Thread> met = new HashMap<>(Map.of(id, thread));
    if (holder != null) {
      met.put(holderId, holder);
    }
    LongFunction<ThreadView> glance = link -> glance(link, met);
    LockChain chain = LockChain.follow(id, holderId, glance);
    // The chain is read while threads run, so it counts only if nobody in it has moved since.
    boolean deadlock =
        waiter.waitsForOwner()
            && chain.isStuck()
            && chain.equals(LockChain.follow(id, holderId, glance))
            && waiter.isSameWait(glance.apply(id));
    return new Snapshot.Lock(
        holder == null ? waiter.ownerName() : VirtualThreads.nameOf(holder),
        views.getOrDefault(holderId, ThreadView.ENDED).frames(),
        chain.waitedFor(),
        deadlock);
  }

  /** A virtual thread can't be looked up by its id, so each that a chain leads to is remembered. */
  private ThreadView glance(long id, Map<Long, Thread> met) {
    Thread known = met.get(id);
    if (known != null && VirtualThreads.isVirtual(known)) {
      Thread next = virtual.holderOfLockWantedBy(known);
      if (next != null) {
        met.put(Clocks.id(next), next);
      }
      return virtual.glance(known);
    }
    return management == null ? ThreadView.ENDED : management.view(new long[] {id}, 0).get(0);
  }
}
