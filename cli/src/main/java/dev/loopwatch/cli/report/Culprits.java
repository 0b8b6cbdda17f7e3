package dev.loopwatch.cli.report;

import dev.loopwatch.core.event.Culprit;
import dev.loopwatch.core.event.Offender;
import dev.loopwatch.core.event.Part;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.export.stack.PartStacks;
import dev.loopwatch.export.stack.PrintedFrames;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds the parts of stalls up by offender. The totals are always exact. The rows have a budget of
 * memory, at which the lighter half is let go in one step, so that a million culprits stay cheap.
 * From then on, a new culprit that is no heavier than those gets its row when it comes again.
 */
final class Culprits {
  private static final long MAX_ROW_BYTES = 32 << 20;

  /**
   * What a row is ranked by. Rows lie all over the heap, so a sort reads each of them only once.
   */
  private record Rank(CulpritRow row, boolean muted, double totalMs, long second, int nano) {
    static Rank of(CulpritRow row) {
      Instant start = row.worst().start();
      return new Rank(row, row.muted(), row.totalMs(), start.getEpochSecond(), start.getNano());
    }

    boolean yieldsTo(Part part) {
      return muted == part.muted() ? part.ms() > totalMs : muted;
    }

    int order(Rank other) {
      if (muted != other.muted) {
        return Boolean.compare(muted, other.muted);
      }
      if (totalMs != other.totalMs) {
        return Double.compare(other.totalMs, totalMs);
      }
      return second == other.second ? nano - other.nano : Long.compare(second, other.second);
    }
  }

  private final Map<Offender, CulpritRow> rows = new LinkedHashMap<>();
  private final CulpritRoutes routes = new CulpritRoutes();
  private final KeptStalls kept = new KeptStalls();
  private final WhoWaited waited = new WhoWaited(kept::heldUp);
  private final StackBudget stackBudget = new StackBudget();
  private final TurnedAway turnedAway = new TurnedAway();

  private long rowBytes;
  private @Nullable Rank heaviestLetGo;
  private long count;
  private long muted;
  private long unfinished;
  private double totalMs;
  private double mutedMs;
  private double maxMs;
  private double blockedMs;
  private double mutedPartsMs;
  private @Nullable Stall worst;
  private double worstMs = -1;

  /** Counts a stall's last record, and returns it without what is heavy. */
  Stall add(Run run, Stall whole) {
    Stall stall = LightStall.of(whole);
    addToTotals(stall);
    List<Part> parts = stall.summedParts();
    Part lead = lead(stall, parts);
    List<Offender> notable =
        parts.size() == 1 ? List.of() : stall.notableParts().stream().map(Part::offender).toList();
    for (Part part : parts) {
      CulpritRow row = rowFor(run, stall, part);
      if (row == null) {
        continue;
      }
      rowBytes -= row.count() == 0 ? 0 : row.bytes();
      row.add(run, stall, part, part.equals(lead) || notable.contains(part.offender()));
      if (part.equals(lead)) {
        row.led(stall);
      }
      rowBytes += row.bytes();
      if (!row.blameless()) {
        addStacks(row, PartStacks.all(whole, part), part.culprit());
      }
    }
    routes.add(stall, whole);
    kept.add(run, stall, whole);
    waited.stalled(run, stall, lead.offender());
    if (rowBytes > MAX_ROW_BYTES) {
      pruneRows();
    }
    stackBudget.trim(rows.values());
    return stall;
  }

  private @Nullable CulpritRow rowFor(Run run, Stall stall, Part part) {
    Offender offender = part.offender();
    CulpritRow row = rows.get(offender);
    if (row == null
        && (heaviestLetGo == null
            || heaviestLetGo.yieldsTo(part)
            || turnedAway.cameBefore(offender))) {
      row = new CulpritRow(run, stall, part);
      rows.put(offender, row);
    }
    return row;
  }

  /** A stall is listed under its heaviest part that counts, since an echo has no row. */
  private static Part lead(Stall stall, List<Part> summed) {
    for (Part part : summed) {
      if (!part.muted()) {
        return part;
      }
    }
    return summed.isEmpty() ? stall.verdict() : summed.get(0);
  }

  CulpritRoutes routes() {
    return routes;
  }

  WhoWaited waited() {
    return waited;
  }

  private void addToTotals(Stall stall) {
    double summedMs = stall.msWithout(Part::echo);
    count++;
    totalMs += summedMs;
    unfinished += stall.ongoing() ? 1 : 0;
    if (stall.muted()) {
      muted++;
      mutedMs += summedMs;
      return;
    }
    double unmutedMs = stall.blockedMs();
    blockedMs += unmutedMs;
    mutedPartsMs += summedMs - unmutedMs;
    maxMs = Math.max(maxMs, stall.durationMs());
    if (stall.durationMs() > worstMs && stall.serviceMs() > worstMs) {
      worst = stall;
      worstMs = stall.serviceMs();
    }
  }

  private void addStacks(CulpritRow row, List<Stall.Stack> stacks, @Nullable Culprit culprit) {
    for (Stall.Stack stack : stacks) {
      List<String> frames = PrintedFrames.shorten(stack.frames(), culprit, 40, 60, 40);
      stackBudget.offer(row, frames, stack.weightMs());
    }
  }

  /** Returns the rows, most time first, and muted ones last. */
  List<CulpritRow> ranked() {
    return rows.values().stream().map(Rank::of).sorted(Rank::order).map(Rank::row).toList();
  }

  KeptStalls kept() {
    return kept;
  }

  /** Returns the stall with the most time that counts against the service. */
  @Nullable Stall worst() {
    return worst;
  }

  boolean pruned() {
    return heaviestLetGo != null;
  }

  long count() {
    return count;
  }

  long muted() {
    return muted;
  }

  long unfinished() {
    return unfinished;
  }

  double totalMs() {
    return totalMs;
  }

  double mutedMs() {
    return mutedMs;
  }

  /** Returns the duration of the longest stall that is not muted. */
  double maxMs() {
    return maxMs;
  }

  /** Returns the time of the parts that are not muted, in the stalls that are not. */
  double blockedMs() {
    return blockedMs;
  }

  /** Returns the time of the other parts of those stalls. */
  double mutedPartsMs() {
    return mutedPartsMs;
  }

  private void pruneRows() {
    List<CulpritRow> ranked = ranked();
    for (CulpritRow row : ranked.subList(ranked.size() / 2, ranked.size())) {
      rows.remove(row.part().offender());
      rowBytes -= row.bytes();
    }
    heaviestLetGo = Rank.of(ranked.get(ranked.size() / 2));
  }
}
