package dev.loopwatch.export.report;

import dev.loopwatch.export.Stall;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Passes each stall on once: its finished record or, failing that, its longest ongoing one. The
 * records may come in any order, as they do when rotated files were renamed.
 */
final class OpenStalls {
  private static final long MAX_OPEN_BYTES = 24 << 20;
  private static final int MAX_FINISHED = 100_000;

  /** A stall gives ongoing records from 1 s on, so the ids of short ones need not be kept. */
  private static final double LONG_MS = 500;

  /** Ids are unique within a run only. */
  private record Id(Run run, String id) {}

  private final BiConsumer<Run, Stall> out;
  private final Map<Id, Stall> open = new LinkedHashMap<>();
  private final Set<Id> finished = new LinkedHashSet<>();
  private long openBytes;

  OpenStalls(BiConsumer<Run, Stall> out) {
    this.out = out;
  }

  void add(Run run, Stall stall) {
    Id id = new Id(run, Words.clip(stall.id(), 64));
    if (stall.ongoing() && finished.contains(id)) {
      return;
    }
    Stall earlier = open.remove(id);
    openBytes -= earlier == null ? 0 : bytes(earlier);
    if (!stall.ongoing()) {
      finish(id, stall);
      return;
    }
    Stall longest = earlier != null && earlier.durationMs() > stall.durationMs() ? earlier : stall;
    open.put(id, longest);
    openBytes += bytes(longest);
    while (openBytes > MAX_OPEN_BYTES) {
      giveUpOldest();
    }
  }

  /** Passes on the stalls that never finished. */
  void end() {
    while (!open.isEmpty()) {
      giveUpOldest();
    }
  }

  private void giveUpOldest() {
    Map.Entry<Id, Stall> oldest = open.entrySet().iterator().next();
    openBytes -= bytes(oldest.getValue());
    finish(oldest.getKey(), oldest.getValue());
    open.remove(oldest.getKey());
  }

  private void finish(Id id, Stall stall) {
    if (stall.durationMs() >= LONG_MS && finished.add(id) && finished.size() > MAX_FINISHED) {
      finished.remove(finished.iterator().next());
    }
    out.accept(id.run(), stall);
  }

  private static long bytes(Stall stall) {
    long bytes = 1000;
    for (Stall.Stack stack : stall.stacks()) {
      bytes += Frames.bytes(stack.frames());
    }
    String pattern = stall.detail().pattern();
    return bytes + (pattern == null ? 0 : pattern.length());
  }
}
