package dev.loopwatch.core.sample;

import dev.loopwatch.core.evidence.Callback;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.probe.SchedulerProbe;
import dev.loopwatch.core.request.Grip;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes samples on the sampler's thread: a snapshot, and the loop's clocks on either side of it.
 */
public final class Capturer {
  /** A capture that waited this long was held up by compiled code that can't be stopped. */
  private static final long HELD_UP_NANOS = 20_000_000;

  /** A loop just before a capture. */
  private record Before(
      SampledLoop sampled,
      Thread runner,
      long handovers,
      long beat,
      long cpu,
      long searches,
      @Nullable Callback callback,
      Grip grip) {
    LoopProbe loop() {
      return sampled.loop();
    }

    /** A virtual thread that has left its carrier, for one, no longer shows what holds that. */
    boolean hasSameRunner() {
      return runner.equals(loop().runner()) && handovers == loop().handovers();
    }
  }

  private record Glance(Camera.Shot shot, List<Sample> samples, List<Grip> grips) {}

  private final Camera camera;
  private final Loops loops;
  private final KnownCulprits culprits;
  private final Consumer<List<StackTraceElement>> study;
  private final LongSupplier clock;
  private final ToLongFunction<Thread> cpuClock;
  private final Function<Thread, Grip> requests;

  /** {@code study} is given each stack before its sample is delivered, and must not wait. */
  public Capturer(
      Camera camera,
      Loops loops,
      AppCode app,
      Consumer<List<StackTraceElement>> study,
      LongSupplier clock,
      ToLongFunction<Thread> cpuClock,
      Function<Thread, Grip> requests) {
    this.requests = requests;
    this.camera = camera;
    this.loops = loops;
    this.culprits = new KnownCulprits(app);
    this.study = study;
    this.clock = clock;
    this.cpuClock = cpuClock;
  }

  /** Returns for how long it stopped the JVM. */
  long captureWhole(List<SampledLoop> wanted, Urgency urgency) {
    return capture(wanted, urgency, Camera.WHOLE);
  }

  /** Reads only as many frames as have named the culprits of these loops so far. */
  long captureTops(List<SampledLoop> wanted, Urgency urgency) {
    int depth = 0;
    for (SampledLoop loop : wanted) {
      depth = Math.max(depth, loop.tellingDepth());
    }
    return capture(wanted, urgency, depth);
  }

  /** Notes what each loop waits for, if anything. That costs no pause, and may name a cause. */
  void captureStates(List<SampledLoop> wanted) {
    List<Before> befores = atWork(wanted);
    if (!befores.isEmpty()) {
      Glance glance = glanceAt(befores);
      for (int i = 0; i < befores.size(); i++) {
        if (befores.get(i).hasSameRunner()) {
          befores
              .get(i)
              .sampled()
              .deliver(glance.samples().get(i).serving(glance.grips().get(i).read()));
        }
      }
    }
  }

  private long capture(List<SampledLoop> wanted, Urgency urgency, int enough) {
    List<Before> befores = atWork(wanted);
    if (befores.isEmpty()) {
      return 0;
    }
    int depth = enough == Camera.WHOLE || isForANewRoute(befores) ? Camera.WHOLE : enough;
    long askedAt = clock.getAsLong();
    Glance glance = glanceAt(befores);
    Camera.Shot shot = camera.take(threadsOf(befores), urgency, depth);
    long takenBy = clock.getAsLong();
    // All clocks are read before any slow work, in which the loops would move on.
    List<Grip> grips = confirmedGrips(befores);
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < befores.size(); i++) {
      Before before = befores.get(i);
      Snapshot snapshot = shot.snapshots().get(i);
      if (glance.shot().showsSameWait(shot, i)) {
        // However late the stack came, it is that of the wait which the glance saw.
        samples.add(glance.samples().get(i).showing(snapshot));
        grips.set(i, glance.grips().get(i));
      } else if (heldUp(before.loop(), shot, askedAt, takenBy)) {
        samples.add(
            new Sample(askedAt, askedAt, Sample.RAN, snapshot, before.callback(), null, null));
      } else {
        samples.add(sampleOf(before, snapshot, askedAt, takenBy));
      }
    }
    List<Boolean> valid = befores.stream().map(Before::hasSameRunner).toList();
    for (int i = 0; i < befores.size(); i++) {
      if (valid.get(i)) {
        deliver(befores.get(i), samples.get(i).serving(grips.get(i).read()), depth == Camera.WHOLE);
      }
    }
    return shot.pauseNanos();
  }

  private boolean isForANewRoute(List<Before> befores) {
    for (Before before : befores) {
      if (culprits.needsWholeStack(before.grip().read())) {
        return true;
      }
    }
    return false;
  }

  private List<Before> atWork(List<SampledLoop> wanted) {
    List<Before> befores = new ArrayList<>();
    for (SampledLoop sampled : wanted) {
      LoopProbe loop = sampled.loop();
      long handovers = loop.handovers();
      Thread runner = loop.awaySince() == LoopProbe.WAITING ? null : loop.runner();
      if (runner != null) {
        long cpu = loop.cpu(cpuClock);
        long beat = loop.heartbeat().latest();
        SchedulerProbe scheduler = loop.scheduler();
        long searches = scheduler == null ? 0 : scheduler.searchesBy(runner);
        Grip grip = requests.apply(runner);
        befores.add(
            new Before(sampled, runner, handovers, beat, cpu, searches, running(loop), grip));
      }
    }
    return befores;
  }

  private Glance glanceAt(List<Before> befores) {
    long askedAt = clock.getAsLong();
    Camera.Shot shot = camera.glance(threadsOf(befores));
    long takenBy = clock.getAsLong();
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < befores.size(); i++) {
      samples.add(sampleOf(befores.get(i), shot.snapshots().get(i), askedAt, takenBy));
    }
    return new Glance(shot, samples, confirmedGrips(befores));
  }

  /** A snapshot shows work for a request only if that was in hand both before and after it. */
  private List<Grip> confirmedGrips(List<Before> befores) {
    List<Grip> grips = new ArrayList<>();
    for (Before before : befores) {
      grips.add(before.grip().confirmedBy(requests.apply(before.runner())));
    }
    return grips;
  }

  private Sample sampleOf(Before before, Snapshot snapshot, long askedAt, long takenBy) {
    boolean rested = before.cpu() >= 0 && before.loop().cpu(cpuClock) == before.cpu();
    return new Sample(
        askedAt,
        takenBy,
        rested ? before.cpu() : Sample.RAN,
        snapshot,
        before.callback(),
        before.sampled().latestSearch(before.runner()),
        null);
  }

  private static List<Thread> threadsOf(List<Before> befores) {
    return befores.stream().map(Before::runner).toList();
  }

  /**
   * Tells whether the capture waited for the loop to finish a computation. The stack is then of the
   * end of that computation, though the loop may have moved on by the time that it is read.
   */
  private static boolean heldUp(LoopProbe loop, Camera.Shot shot, long askedAt, long takenBy) {
    long silence = loop.heartbeat().longestSilence(askedAt, takenBy);
    return shot.waitedNanos() >= HELD_UP_NANOS
        && loop.heartbeat().latest() > askedAt
        && takenBy - askedAt - silence < shot.waitedNanos() / 4;
  }

  private void deliver(Before before, Sample sample, boolean wholeWasAsked) {
    SampledLoop sampled = before.sampled();
    LoopProbe loop = before.loop();
    Snapshot snapshot = sample.snapshot();
    boolean moved = loop.heartbeat().latest() != before.beat();
    if (!moved && loops.contradicts(loop, snapshot, before.callback() != null)) {
      sampled.contradict();
    } else if (snapshot.topOnly() && !wholeWasAsked && !culprits.areEnough(snapshot.frames())) {
      // A loop that has moved on may show anything, and says nothing about its culprits.
      sampled.setTellingDepth(moved ? sampled.tellingDepth() : Camera.WHOLE);
    } else {
      study.accept(snapshot.frames());
      SchedulerProbe scheduler = loop.scheduler();
      if (scheduler != null) {
        scheduler.shows(before.runner(), snapshot.frames(), before.searches());
      }
      sampled.deliver(sample);
      if (wholeWasAsked && snapshot.hasStack() && !moved) {
        sampled.setTellingDepth(culprits.learn(snapshot.frames()));
        culprits.learn(sample.request());
      }
    }
  }

  private static @Nullable Callback running(LoopProbe loop) {
    return loop.callbacks().isRunning() ? loop.callbacks().latest() : null;
  }
}
