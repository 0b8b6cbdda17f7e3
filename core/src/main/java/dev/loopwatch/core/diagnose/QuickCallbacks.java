package dev.loopwatch.core.diagnose;

import dev.loopwatch.core.event.CallbackPhase;
import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Detail;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.event.Request;
import dev.loopwatch.core.evidence.Callback;
import dev.loopwatch.core.evidence.Evidence;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.evidence.Work;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.Blame;
import dev.loopwatch.core.stack.Snapshot;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The computing of many quick callbacks, whose fault is their number: an overload, starvation or a
 * flood.
 */
final class QuickCallbacks {
  /** Of fewer callbacks than this, what they did says more than their number. */
  private static final int MIN_CALLBACKS = 10;

  /** No batch of work is meant to nest this deep. */
  private static final int ENDLESS_DEPTH = 1000;

  /** A stack of a callback shorter than this shows where the JVM could stop it, and no more. */
  static final long TINY_CALLBACK_NANOS = 20_000;

  private final Evidence evidence;
  private final Work work;
  private final AppCode app;

  QuickCallbacks(Evidence evidence, AppCode app) {
    this.evidence = evidence;
    this.work = evidence.work();
    this.app = app;
  }

  /**
   * Tells whether they are many and mostly compute. Those that block have the cause of the call.
   */
  boolean areTheCause(List<Charge> charges) {
    long computing = Charge.weight(Lists.those(charges, Charge::computes));
    long blocked = Charge.weight(Lists.those(charges, QuickCallbacks::isBlocked));
    return work.callbacks() - evidence.slowCallbacks().size() >= MIN_CALLBACKS
        && computing > blocked;
  }

  /**
   * An overload has a share for each method and route. A chain is one share. A flood has one for
   * each class of the application's that it runs.
   *
   * @param nanos how long the quick callbacks took in all
   */
  List<Share> sharesOf(List<Charge> computing, long nanos) {
    if (2 * work.ioNanos() > nanos) {
      return Charge.ranked(computing, charge -> charge.keyAs(Cause.OVERLOAD)).stream()
          .map(this::overloadOf)
          .toList();
    }
    if (isChain()) {
      return List.of(shareOf(Cause.STARVATION, computing));
    }
    List<Charge> own = inApplication(computing);
    return Charge.ranked(computing, charge -> classRunBy(charge, own)).stream()
        .map(ofClass -> shareOf(Cause.TASK_FLOOD, ofClass))
        .toList();
  }

  static Detail starvation(Work work, @Nullable Callback callback) {
    if (work.tickDepth() == 0) {
      return Detail.starvation(work.requeuers(), CallbackPhase.TASK.label(), work.callbacks());
    }
    CallbackPhase phase = callback == null ? null : callback.phase();
    Callback typical = work.typical();
    boolean microtask =
        phase == CallbackPhase.MICROTASK
            || (phase != CallbackPhase.NEXT_TICK
                && typical != null
                && typical.phase() == CallbackPhase.MICROTASK);
    CallbackPhase queue = microtask ? CallbackPhase.MICROTASK : CallbackPhase.NEXT_TICK;
    return Detail.starvation(work.tickDepth(), queue.label(), work.callbacks());
  }

  /** The loop's own work for a task is part of what that kind of task costs. */
  private static @Nullable Object classRunBy(Charge charge, List<Charge> own) {
    List<Charge> ofCallback =
        own.stream()
            .filter(one -> Objects.equals(one.hookedCallback(), charge.hookedCallback()))
            .toList();
    List<Charge> telling =
        charge.inApplication() ? List.of(charge) : ofCallback.isEmpty() ? own : ofCallback;
    return Share.placeOf(Cause.TASK_FLOOD, Charge.heaviestBlame(telling));
  }

  /** It stands for many requests, so it has their route and the trace of none. */
  private Share overloadOf(List<Charge> alike) {
    List<Charge> ofCulprit = Charge.heaviest(alike, Charge::culprit);
    List<Charge> shown = ofCulprit.isEmpty() ? alike : ofCulprit;
    Callback sampled = Charge.heaviestCallback(shown, app);
    return new Share(
        Charge.weight(alike),
        Charge.stacksSince(alike, evidence.start()),
        Cause.OVERLOAD,
        Charge.heaviestBlame(shown),
        Detail.NONE,
        sampled != null ? sampled : work.typical(),
        Charge.heaviestStack(shown),
        false,
        false,
        Request.endpointOf(alike.get(0).request()));
  }

  private Share shareOf(Cause cause, List<Charge> all) {
    // The callback that queued the rest is not the typical one.
    List<Charge> typical = Charge.heaviest(all, Charge::hookedCallback);
    List<Charge> own = inApplication(typical.isEmpty() ? all : typical);
    Callback sampled = Charge.heaviestCallback(own.isEmpty() ? typical : own, app);
    Callback callback = sampled != null ? sampled : work.typical();
    boolean chain = cause == Cause.STARVATION;
    boolean tiny = Charge.weight(all) < work.callbacks() * TINY_CALLBACK_NANOS;
    Blame queuer = queueingLine();
    Blame blame =
        Stream.of(
                chain && tiny ? queuer : null,
                Charge.heaviestBlame(own),
                withoutSamples(queuer, callback, chain),
                Charge.heaviestBlame(inApplication(all)),
                Charge.heaviestBlame(all))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    List<Charge> ofCulprit = Charge.heaviest(own, Charge::culprit);
    return new Share(
        Charge.weight(all),
        Charge.stacksSince(all, evidence.start()),
        cause,
        blame,
        Detail.NONE,
        callback,
        Charge.heaviestStack(ofCulprit.isEmpty() ? all : ofCulprit),
        false,
        false,
        null);
  }

  /**
   * Ticks starve a loop if their chain is longer than it is wide. Tasks have no depth, and do if
   * well over half of them queue another, which a flood of two-step jobs does not.
   */
  private boolean isChain() {
    long depth = work.tickDepth();
    if (depth > 0) {
      return depth >= ENDLESS_DEPTH
          || (depth >= MIN_CALLBACKS && depth * depth >= work.callbacks());
    }
    return work.requeuers() * 5 > work.callbacks() * 3;
  }

  private @Nullable Blame queueingLine() {
    List<Charge> queueings =
        evidence.queueingStacks().stream()
            .map(frames -> Snapshot.of(frames, Thread.State.RUNNABLE))
            .map(
                snapshot ->
                    Reading.of(new Sample(0, 0, Sample.RAN, snapshot, null, null, null), app))
            .map(reading -> new Charge(1, Cause.CPU, reading))
            .toList();
    return Charge.heaviestBlame(inApplication(queueings));
  }

  /**
   * A tiny callback is seldom caught running. In a chain, the line that queued it is its own. In a
   * flood that line is the producer's, and stands in only for a callback written in the same class.
   */
  private @Nullable Blame withoutSamples(
      @Nullable Blame queuer, @Nullable Callback callback, boolean chain) {
    if (callback == null || !app.ownsCallback(callback.name())) {
      return queuer;
    }
    Blame task = Blame.onCallback(callback.name());
    return queuer != null
            && (chain || queuer.culprit().className().equals(task.culprit().className()))
        ? queuer
        : task;
  }

  private static boolean isBlocked(Charge charge) {
    return !charge.computes() && charge.cause() != Cause.CPU_STARVED;
  }

  private static List<Charge> inApplication(List<Charge> charges) {
    return charges.stream().filter(Charge::inApplication).toList();
  }
}
