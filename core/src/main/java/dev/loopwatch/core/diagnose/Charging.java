package dev.loopwatch.core.diagnose;

import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.evidence.Slice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Charges the time of one {@link CallbackGroup} to its samples. Time on a core goes to the nearest
 * sample that can have been computing, and waiting to the nearest that can have been waiting. Time
 * that none can stand for is charged to nobody.
 */
final class Charging {
  private record Debtor(Cause cause, @Nullable Reading reading) {}

  /** A sample stands for the time from the end of the turn before its own. */
  private record Turn(Reading reading, long end) {}

  private final List<Piece> pieces;
  private final List<Reading> readings;
  private final boolean waitsAreShort;
  private final long thresholdNanos;
  private final Map<Debtor, Long> owed = new LinkedHashMap<>();

  /** How long the thread waited with its CPU clock at each value, which is one wait. */
  private final Map<Long, Long> waits = new HashMap<>();

  Charging(CallbackGroup group, List<Reading> readings, long thresholdNanos) {
    this.pieces = group.pieces();
    this.readings = readings;
    this.waitsAreShort = group.isQuick();
    this.thresholdNanos = thresholdNanos;
  }

  List<Charge> charges() {
    for (Piece piece : pieces) {
      clockValuesOf(piece).forEach(value -> waits.merge(value, piece.waitingNanos(), Long::sum));
    }
    List<Turn> computing = turnsAt(Piece::cpuNanos, those(this::mayCompute));
    List<Turn> unmeasured = turnsAt(Piece::unmeasuredNanos, readings);
    for (Piece piece : pieces) {
      spread(piece, piece.cpuNanos(), computing, Reading::whileComputing, Cause.CPU);
      spread(piece, piece.unmeasuredNanos(), unmeasured, Reading::withNoClock, Cause.UNKNOWN);
      if (piece.waitingNanos() > 0) {
        chargeWaiting(piece);
      }
    }
    List<Charge> charges = new ArrayList<>(owed.size());
    owed.forEach((debtor, nanos) -> charges.add(new Charge(nanos, debtor.cause, debtor.reading)));
    charges.sort(Comparator.comparingLong(Charge::sampledAt));
    return charges;
  }

  private void chargeWaiting(Piece piece) {
    List<Long> clockValues = clockValuesOf(piece);
    List<Reading> inThisWait = those(one -> clockValues.contains(one.restingCpu()));
    // Short waits come in numbers, and a sample of one stands for the rest. A long one is alone.
    boolean isShort =
        waitsAreShort
            || !Lists.any(clockValues, value -> waits.getOrDefault(value, 0L) > thresholdNanos);
    List<Reading> waiting = Lists.those(inThisWait, Reading::mayWait);
    if (isShort && !Lists.any(waiting, Reading::hasStack)) {
      List<Reading> states = waiting;
      List<Reading> alike =
          those(
              one ->
                  one.waitsAgainAndAgain()
                      && (states.isEmpty() || one.snapshot().hasStateOf(states.get(0).snapshot())));
      waiting = alike.isEmpty() ? states : alike;
    }
    Reading witness = nearest(piece, inThisWait.isEmpty() ? readings : inThisWait);
    boolean blocked = !waiting.isEmpty() && witness != null && witness.blocks();
    long starved = blocked ? 0 : starvedIn(piece, witness);
    owe(Cause.CPU_STARVED, null, starved);
    long waited = piece.waitingNanos() - starved;
    spread(piece, waited, turnsOf(waiting), Reading::whileWaiting, Cause.UNKNOWN);
  }

  /**
   * With no figure from the scheduler, code that advances but gets little CPU is being held back.
   */
  private static long starvedIn(Piece piece, @Nullable Reading witness) {
    boolean heldBack =
        piece.slice().queuedNanos() == Slice.UNKNOWN
            && witness != null
            && witness.isRunnable()
            && !witness.mayWait();
    return heldBack ? piece.waitingNanos() : Math.min(piece.waitingNanos(), piece.deniedNanos());
  }

  /** A runnable thread that rested was blocked in the kernel, or had just lost its core. */
  private boolean mayCompute(Reading reading) {
    long at = reading.sample().askedAt();
    return reading.isRunnable()
        && (!reading.sample().rested()
            || Lists.any(
                pieces,
                piece ->
                    piece.start() <= at
                        && at < piece.end()
                        && piece.cpuNanos() >= piece.waitingNanos()));
  }

  /** Gives each sample the time that is nearer to it than to another. */
  private static List<Turn> turnsOf(List<Reading> debtors) {
    List<Reading> telling = withoutStandIns(debtors);
    List<Turn> turns = new ArrayList<>();
    for (int i = 0; i < telling.size(); i++) {
      Reading reading = telling.get(i);
      boolean isLast = i + 1 == telling.size();
      turns.add(
          new Turn(
              reading, isLast ? Long.MAX_VALUE : (reading.at() + telling.get(i + 1).at()) / 2));
    }
    return turns;
  }

  /**
   * Is {@link #turnsOf}, but the last sample gets no more of this kind of time before it than after
   * it. Late in a stall samples are far apart, and the last may show what follows the long work: a
   * reply, or on a scheduler, where no hook parts them, the quick tasks that have queued up.
   */
  private List<Turn> turnsAt(ToLongFunction<Piece> time, List<Reading> debtors) {
    List<Turn> turns = turnsOf(debtors);
    int last = turns.size() - 1;
    if (last > 0) {
      Turn before = turns.get(last - 1);
      long earliest = mirrorOfEnd(time, turns.get(last).reading.at());
      turns.set(last - 1, new Turn(before.reading, Math.max(before.end, earliest)));
    }
    return turns;
  }

  /** Returns the instant from which as much time passes until {@code at} as passes after that. */
  private long mirrorOfEnd(ToLongFunction<Piece> time, long at) {
    long left = 0;
    for (Piece piece : pieces) {
      if (piece.end() > at) {
        left +=
            2 * piece.portion(time.applyAsLong(piece), Math.max(at, piece.start()), piece.end());
      }
    }
    for (int i = pieces.size() - 1; i >= 0; i--) {
      Piece piece = pieces.get(i);
      long nanos = time.applyAsLong(piece);
      if (nanos > left) {
        return piece.end() - Math.round((double) left / nanos * (piece.end() - piece.start()));
      }
      left -= nanos;
    }
    return Long.MIN_VALUE;
  }

  private void spread(
      Piece piece,
      long nanos,
      List<Turn> turns,
      Function<Reading, Cause> cause,
      Cause ifThereAreNone) {
    if (nanos == 0 || turns.isEmpty()) {
      owe(ifThereAreNone, null, nanos);
      return;
    }
    long from = piece.start();
    for (Turn turn : turns) {
      long to = Math.min(piece.end(), Math.max(from, turn.end));
      owe(cause.apply(turn.reading), turn.reading, piece.portion(nanos, from, to));
      from = to;
    }
  }

  /** A thread's state alone would be a vaguer rival to a stack that shows the same state. */
  private static List<Reading> withoutStandIns(List<Reading> readings) {
    return Lists.those(
        readings,
        one ->
            one.hasStack()
                || !Lists.any(
                    readings,
                    other -> other.hasStack() && one.snapshot().hasStateOf(other.snapshot())));
  }

  private void owe(Cause cause, @Nullable Reading reading, long nanos) {
    if (nanos > 0) {
      owed.merge(new Debtor(cause, reading), nanos, Long::sum);
    }
  }

  private List<Reading> those(Predicate<Reading> which) {
    return Lists.those(readings, which);
  }

  private static @Nullable Reading nearest(Piece piece, List<Reading> among) {
    long middle = (piece.start() + piece.end()) / 2;
    return Lists.least(among, one -> Math.abs(one.at() - middle));
  }

  /** A piece may end one wait and begin another. */
  private static List<Long> clockValuesOf(Piece piece) {
    Slice slice = piece.slice();
    return slice.isAtRest()
        ? List.of(slice.cpuAfter())
        : List.of(slice.cpuBefore(), slice.cpuAfter());
  }
}
