package dev.loopwatch.export.report;

import dev.loopwatch.export.Stall;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes each stall on once: its finished record or, failing that, its longest ongoing one. The
 * records may come in any order, as they do when rotated files were renamed.
 */
final class OpenStalls {
  private static final long MAX_OPEN_BYTES = 24 << 20;
  private static final int MAX_FINISHED = 100_000;

  /** A stall gives ongoing records from 1 s on, so the ids of short ones need not be kept. */
  private static final double LONG_MS = 500;

  /**
   * Ids are unique within a run only, and a restart under the same pid can pass for the same run.
   * So the records of one stall must also overlap in time.
   */
  private record Id(Run run, String id) {}

  private record Span(long fromMs, long toMs) {
    static Span of(Stall stall) {
      long fromMs = stall.start().toEpochMilli();
      return new Span(fromMs, fromMs + Math.round(stall.durationMs()));
    }

    boolean overlaps(@Nullable Span other) {
      return other != null && fromMs <= other.toMs && other.fromMs <= toMs;
    }
  }

  private final BiConsumer<Run, Stall> out;
  private final Map<Id, Stall> open = new LinkedHashMap<>();
  private final Map<Id, Span> finished = new LinkedHashMap<>();
  private long openBytes;

  OpenStalls(BiConsumer<Run, Stall> out) {
    this.out = out;
  }

  void add(Run run, Stall stall) {
    Id id = new Id(run, Words.clip(stall.id(), 64));
    Span span = Span.of(stall);
    if (stall.ongoing() && span.overlaps(finished.get(id))) {
      return;
    }
    Stall earlier = open.remove(id);
    openBytes -= earlier == null ? 0 : bytes(earlier);
    if (earlier != null && !span.overlaps(Span.of(earlier))) {
      finish(id, earlier);
      earlier = null;
    }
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
    if (stall.durationMs() >= LONG_MS) {
      finished.put(id, Span.of(stall));
    }
    if (finished.size() > MAX_FINISHED) {
      finished.remove(finished.keySet().iterator().next());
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
