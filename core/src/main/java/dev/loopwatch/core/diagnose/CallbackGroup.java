package dev.loopwatch.core.diagnose;

import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.evidence.Callback;
import dev.loopwatch.core.evidence.Evidence;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.evidence.SlowCallback;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Callbacks that are enough alike for a sample of one to stand for the others. One that is a stall
 * by itself is a group of its own. The other slow ones are one group, and the quick ones another.
 */
final class CallbackGroup {
  private final boolean quick;
  private final @Nullable Callback callback;
  private final List<Piece> pieces = new ArrayList<>();
  private final List<Sample> samples = new ArrayList<>();

  private CallbackGroup(boolean quick, @Nullable Callback callback) {
    this.quick = quick;
    this.callback = callback;
  }

  /**
   * This is the one place where a sample is dropped: when it may be of another group, or of none.
   */
  static List<CallbackGroup> split(Evidence evidence, List<Piece> pieces, long thresholdNanos) {
    NavigableMap<Long, CallbackGroup> from = boundaries(evidence, thresholdNanos);
    for (Piece piece : pieces) {
      for (long start = piece.start(); start < piece.end(); ) {
        Long next = from.higherKey(start);
        long end = next == null ? piece.end() : Math.min(next, piece.end());
        at(from, start).pieces.add(piece.cut(start, end));
        start = end;
      }
    }
    for (Sample sample : evidence.samples()) {
      CallbackGroup group = at(from, sample.askedAt());
      if (sample.takenBy() <= evidence.end() && lasts(group, from, sample)) {
        group.samples.add(sample);
      }
    }
    return Lists.those(
        List.copyOf(new LinkedHashSet<>(from.values())), group -> !group.pieces.isEmpty());
  }

  /** Tells whether no other group began while a sample was being taken. */
  private static boolean lasts(
      CallbackGroup group, NavigableMap<Long, CallbackGroup> from, Sample sample) {
    for (CallbackGroup next :
        from.subMap(sample.askedAt(), false, sample.takenBy(), false).values()) {
      if (!next.equals(group)) {
        return false;
      }
    }
    return true;
  }

  boolean isQuick() {
    return quick;
  }

  /** Returns the callback to name for time that has no sample. */
  @Nullable Callback callback() {
    return callback;
  }

  List<Piece> pieces() {
    return pieces;
  }

  long nanos() {
    return Lists.sum(pieces, piece -> piece.end() - piece.start());
  }

  List<Sample> samples() {
    return samples;
  }

  private static NavigableMap<Long, CallbackGroup> boundaries(Evidence evidence, long threshold) {
    NavigableMap<Long, CallbackGroup> from = new TreeMap<>();
    CallbackGroup quick = new CallbackGroup(true, evidence.work().typical());
    CallbackGroup slow = null;
    from.put(Long.MIN_VALUE, quick);
    for (SlowCallback one : evidence.slowCallbacks()) {
      CallbackGroup group = new CallbackGroup(false, one.callback());
      if (one.nanos() < threshold) {
        slow = slow == null ? group : slow;
        group = slow;
      }
      from.put(one.start(), group);
      from.put(one.end(), quick);
    }
    return from;
  }

  private static CallbackGroup at(NavigableMap<Long, CallbackGroup> from, long instant) {
    return Objects.requireNonNull(from.floorEntry(instant)).getValue();
  }
}
