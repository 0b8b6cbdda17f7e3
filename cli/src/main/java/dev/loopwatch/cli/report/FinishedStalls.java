package dev.loopwatch.cli.report;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Remembers when the latest {@value #AT_LEAST} stalls or more were, and in which part of their run.
 * They are numbers in two tables, of which the older is wiped in turn: as objects they would each
 * live just long enough to keep the collector busy.
 */
final class FinishedStalls {
  static final int AT_LEAST = 100_000;

  private static final int SLOT_BITS = 17;

  /** Spreads a hash's bits. It is 2 to the 64th, over the golden ratio. */
  private static final long MIX = 0x9E3779B97F4A7C15L;

  record Finished(Period period, int part) {}

  /** A hash table, in which a key of 0 marks a free slot. */
  private static final class Generation {
    final long[] keys = new long[1 << SLOT_BITS];
    final long[] fromMs = new long[keys.length];
    final long[] toMs = new long[keys.length];
    final int[] parts = new int[keys.length];
    int added;

    void put(long key, Finished stall) {
      int slot = slotOf(key);
      keys[slot] = key;
      fromMs[slot] = stall.period.fromMs();
      toMs[slot] = stall.period.toMs();
      parts[slot] = stall.part;
      added++;
    }

    @Nullable Finished get(long key) {
      int slot = slotOf(key);
      return keys[slot] == 0
          ? null
          : new Finished(new Period(fromMs[slot], toMs[slot]), parts[slot]);
    }

    Generation wiped() {
      Arrays.fill(keys, 0);
      added = 0;
      return this;
    }

    private int slotOf(long key) {
      int slot = (int) (key >>> (Long.SIZE - SLOT_BITS));
      while (keys[slot] != 0 && keys[slot] != key) {
        slot = (slot + 1) & (keys.length - 1);
      }
      return slot;
    }
  }

  private Generation newer = new Generation();
  private @Nullable Generation older;

  void add(StallId id, Finished stall) {
    if (newer.added == AT_LEAST) {
      Generation full = newer;
      newer = older == null ? new Generation() : older.wiped();
      older = full;
    }
    newer.put(keyOf(id), stall);
  }

  @Nullable Finished find(StallId id) {
    long key = keyOf(id);
    Finished found = newer.get(key);
    return found != null || older == null ? found : older.get(key);
  }

  /** Is never 0. With 63 bits, and times that must overlap too, no two stalls are taken for one. */
  private static long keyOf(StallId id) {
    long key = id.run().hashCode() * MIX;
    for (int i = 0; i < id.stall().length(); i++) {
      key = (Long.rotateLeft(key, Integer.SIZE) + id.stall().charAt(i)) * MIX;
    }
    return key | 1;
  }
}
