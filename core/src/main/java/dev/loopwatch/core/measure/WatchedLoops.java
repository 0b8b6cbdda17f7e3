package dev.loopwatch.core.measure;

import dev.loopwatch.core.event.Interval;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.sample.BusyLoop;
import dev.loopwatch.core.sample.SampledLoop;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The loops that the watchdog follows as they come and go, and what its latest look found. */
final class WatchedLoops {
  private final Loops loops;
  private final Function<LoopProbe, WatchedLoop> newView;
  private final Health health;
  private final List<WatchedLoop> watched = new ArrayList<>();
  private final List<SampledLoop> behind = new ArrayList<>();
  private final List<BusyLoop> busy = new ArrayList<>();
  private List<LoopProbe> known = List.of();
  private List<LoopProbe> schedulers = List.of();
  private IdleLoops idle = new IdleLoops(watched);

  WatchedLoops(Loops loops, Function<LoopProbe, WatchedLoop> newView, Health health) {
    this.loops = loops;
    this.newView = newView;
    this.health = health;
  }

  List<LoopProbe> probes() {
    return known;
  }

  List<LoopProbe> schedulers() {
    return schedulers;
  }

  List<SampledLoop> behind() {
    return behind;
  }

  List<BusyLoop> busy() {
    return busy;
  }

  boolean isEmpty() {
    return watched.isEmpty();
  }

  boolean allStayedIdle() {
    return isUpToDate() && idle.allStayedIdle();
  }

  /** Removing loops replaces their list too, so the next look begins with {@link #update}. */
  @SuppressWarnings("ReferenceEquality") // The list is replaced whenever it changes.
  boolean isUpToDate() {
    return loops.all() == known;
  }

  void update() {
    List<LoopProbe> current = loops.all();
    Set<LoopProbe> old = new HashSet<>();
    watched.forEach(loop -> old.add(loop.probe()));
    for (LoopProbe loop : current) {
      if (!old.contains(loop)) {
        watched.add(newView.apply(loop));
      }
    }
    idle = new IdleLoops(watched);
    known = current;
    schedulers = Lists.those(current, loop -> loop.scheduler() != null);
  }

  /** Passes over those that have stayed in their poll, unless {@code idleOnesToo}. */
  void look(Look look, boolean idleOnesToo) {
    if (idleOnesToo) {
      idle.forget();
    }
    behind.clear();
    busy.clear();
    for (int i = idle.nextToLookAt(0); i < watched.size(); i = idle.nextToLookAt(i + 1)) {
      lookAt(i, look);
    }
  }

  /** Returns how long, at most, every loop stood still between two instants. */
  long stillness(long from, long to) {
    long shortest = to - from;
    for (WatchedLoop loop : watched) {
      shortest = Math.min(shortest, loop.stillness(from, to));
    }
    return shortest;
  }

  /**
   * Ends each loop's interval, as {@link LoopMeter#close} does, and drops those that have ended.
   */
  void closeIntervals(
      long now, long began, Instant wallBegan, BiConsumer<LoopProbe, Interval> out) {
    Set<WatchedLoop> ended = new HashSet<>();
    for (WatchedLoop loop : watched) {
      if (loop.probe().foundAt() < now && !loops.isLeftAlone(loop.probe())) {
        out.accept(loop.probe(), loop.meter().close(now, began, wallBegan));
      }
      if (loop.hasEnded(now)) {
        ended.add(loop);
        loop.end(now);
      }
    }
    if (!ended.isEmpty()) {
      loops.remove(ended.stream().map(WatchedLoop::probe).toList());
      watched.removeAll(ended);
    }
  }

  /** Hands on what is known of the stalls that have not had their last word, and says whose. */
  Set<LoopProbe> reportSoFar(long now) {
    Set<LoopProbe> stillBehind = new HashSet<>();
    for (WatchedLoop loop : watched) {
      if (loop.reportSoFar(now)) {
        stillBehind.add(loop.probe());
      }
    }
    return stillBehind;
  }

  void stop(long now) {
    for (WatchedLoop loop : watched) {
      loop.stop(now);
    }
  }

  private void lookAt(int index, Look look) {
    WatchedLoop loop = watched.get(index);
    boolean foundIdle = false;
    idle.beforeLook(index);
    try {
      foundIdle = loop.look(look);
    } catch (RuntimeException failure) {
      // One loop's trouble must not blind the watchdog to the others.
      health.error("watchdog", failure);
    } finally {
      if (!foundIdle) {
        idle.foundBusy(index);
      }
    }
    SampledLoop sampled = loop.behind();
    if (sampled != null) {
      behind.add(sampled);
    }
    BusyLoop keptBusy = loop.busy();
    if (keptBusy != null) {
      busy.add(keptBusy);
    }
  }
}
