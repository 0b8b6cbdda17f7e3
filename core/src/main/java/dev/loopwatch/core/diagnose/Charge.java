package dev.loopwatch.core.diagnose;

import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Culprit;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.event.Request;
import dev.loopwatch.core.evidence.Callback;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.Blame;
import dev.loopwatch.core.stack.JdkActivity;
import dev.loopwatch.core.stack.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The time that one sample stands for under one cause, and the weighing of such against each other.
 *
 * @param reading null for time that no sample stands for
 */
record Charge(long nanos, Cause cause, @Nullable Reading reading) {
  private static final Comparator<List<Charge>> HEAVIEST_FIRST =
      Comparator.comparingLong(Charge::weight).reversed();

  Share.Key key() {
    return keyAs(cause);
  }

  Share.Key keyAs(Cause verdict) {
    return new Share.Key(
        verdict, Share.placeOf(verdict, blame()), null, false, Request.endpointOf(request()));
  }

  @Nullable Request request() {
    return reading == null ? null : reading.sample().request();
  }

  @Nullable Blame blame() {
    return reading == null ? null : reading.blame();
  }

  @Nullable Culprit culprit() {
    Blame blame = blame();
    return blame == null ? null : blame.culprit();
  }

  boolean inApplication() {
    return reading != null && reading.inApplication();
  }

  boolean computes() {
    return cause == Cause.CPU || cause == Cause.REGEX;
  }

  long sampledAt() {
    return reading == null ? 0 : reading.at();
  }

  List<StackTraceElement> frames() {
    return reading == null ? List.of() : reading.snapshot().frames();
  }

  Snapshot.@Nullable Lock lock() {
    return reading == null ? null : reading.snapshot().lock();
  }

  /** A thread that waits for another's static initialiser is runnable, and uses no CPU. */
  boolean isLoading() {
    Snapshot.Lock lock = lock();
    return cause == Cause.CLASS_LOADING
        || (cause == Cause.UNKNOWN && blame() != null)
        || (lock != null && Lists.any(lock.ownerFrames(), JdkActivity::loadsClass));
  }

  static long weight(List<Charge> charges) {
    return Lists.sum(charges, Charge::nanos);
  }

  /** Counts the stacks, less one that an earlier account of the same stall has counted. */
  static int stacksSince(List<Charge> charges, long instant) {
    return (int) Lists.sum(charges, charge -> charge.hasStackSince(instant) ? 1 : 0);
  }

  /** Groups charges by a key, heaviest group first. */
  static List<List<Charge>> ranked(List<Charge> charges, Function<Charge, @Nullable Object> key) {
    Map<Optional<Object>, List<Charge>> groups = new LinkedHashMap<>();
    for (Charge charge : charges) {
      groups
          .computeIfAbsent(Optional.ofNullable(key.apply(charge)), unused -> new ArrayList<>())
          .add(charge);
    }
    List<List<Charge>> ranked = new ArrayList<>(groups.values());
    ranked.sort(HEAVIEST_FIRST);
    return ranked;
  }

  /** Returns the heaviest group among the charges that have the key; empty if none has it. */
  static List<Charge> heaviest(List<Charge> charges, Function<Charge, @Nullable Object> key) {
    List<Charge> keyed = Lists.those(charges, charge -> key.apply(charge) != null);
    return keyed.size() <= 1 ? keyed : ranked(keyed, key).get(0);
  }

  /** Returns the blame that holds the most time, with the call that it mostly made. */
  static @Nullable Blame heaviestBlame(List<Charge> charges) {
    List<Charge> same = heaviest(heaviest(charges, Charge::culprit), Charge::blame);
    return same.isEmpty() ? null : same.get(0).blame();
  }

  static @Nullable Request heaviestRequest(List<Charge> charges) {
    List<Charge> same = heaviest(charges, Charge::request);
    return same.isEmpty() ? null : same.get(0).request();
  }

  /** Returns the stack that holds the most time, and a whole one if there is any. */
  static List<StackTraceElement> heaviestStack(List<Charge> charges) {
    List<Charge> same = heaviest(mostTelling(charges), Charge::frames);
    return same.isEmpty() ? List.of() : same.get(0).frames();
  }

  static @Nullable Callback heaviestCallback(List<Charge> charges, AppCode app) {
    List<Charge> same = heaviest(mostTelling(charges), Charge::hookedCallback);
    Reading reading = same.isEmpty() ? null : same.get(0).reading;
    return reading == null ? null : reading.callback(app);
  }

  /** Returns the callback as the loop was given it. */
  @Nullable Callback hookedCallback() {
    return reading == null ? null : reading.sample().callback();
  }

  private static List<Charge> mostTelling(List<Charge> charges) {
    List<Charge> whole = Lists.those(charges, Charge::hasWholeStack);
    return whole.isEmpty() ? charges : whole;
  }

  private boolean hasStackSince(long instant) {
    return reading != null && reading.snapshot().hasStack() && reading.sample().takenBy() > instant;
  }

  private boolean hasWholeStack() {
    return reading != null && reading.snapshot().hasStack() && !reading.snapshot().topOnly();
  }
}
