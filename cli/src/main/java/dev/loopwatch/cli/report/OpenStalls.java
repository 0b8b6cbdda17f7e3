package dev.loopwatch.cli.report;

import dev.loopwatch.cli.report.FinishedStalls.Finished;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.guard.Footprint;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Passes each stall on once: its finished record or, failing that, its longest ongoing one. The
 * records may come in any order, as they do when rotated files were renamed, and twice, as they do
 * when {@code watch} recorded an agent that has a recording of its own.
 *
 * <p>A restart under the same pid can pass for the same run, so the records of one stall must
 * overlap in time as well as have one id.
 */
final class OpenStalls {
  private static final long MAX_OPEN_BYTES = 24 << 20;
  private static final int ENTRY_BYTES = 600;

  /** A stall gives ongoing records from 1 s on, so short ones must not crowd its id out. */
  private static final double LONG_MS = 500;

  private final BiConsumer<Run, Stall> out;
  private final Map<StallId, Stall> open = new LinkedHashMap<>();
  private final FinishedStalls finishedLong = new FinishedStalls();
  private final FinishedStalls finishedShort = new FinishedStalls();
  private long openBytes;
  private long repeated;

  OpenStalls(BiConsumer<Run, Stall> out) {
    this.out = out;
  }

  void add(Run run, Stall stall) {
    StallId id = new StallId(run, stall.id());
    Period period = periodOf(stall);
    Finished known = finishedLike(stall).find(id);
    if (known != null && period.overlaps(known.period())) {
      if (stall.ongoing()) {
        return;
      }
      if (known.part() != run.part()) {
        repeated++;
        return;
      }
    }
    Stall earlier = open.remove(id);
    openBytes -= earlier == null ? 0 : bytes(earlier);
    if (earlier != null && !period.overlaps(periodOf(earlier))) {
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

  /** Returns how many stalls were passed over because another recording had them. */
  long repeated() {
    return repeated;
  }

  private void giveUpOldest() {
    Map.Entry<StallId, Stall> oldest = open.entrySet().iterator().next();
    openBytes -= bytes(oldest.getValue());
    finish(oldest.getKey(), oldest.getValue());
    open.remove(oldest.getKey());
  }

  private void finish(StallId id, Stall stall) {
    finishedLike(stall).add(id, new Finished(periodOf(stall), id.run().part()));
    out.accept(id.run(), stall);
  }

  private FinishedStalls finishedLike(Stall stall) {
    return stall.ongoing() || stall.durationMs() >= LONG_MS ? finishedLong : finishedShort;
  }

  private static Period periodOf(Stall stall) {
    return Period.of(stall.start(), stall.durationMs());
  }

  private static long bytes(Stall stall) {
    return ENTRY_BYTES + Footprint.of(stall);
  }
}
