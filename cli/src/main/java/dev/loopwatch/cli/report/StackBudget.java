package dev.loopwatch.cli.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides which stacks the culprits' rows hold. When memory is full the lighter half is let go, and
 * from then on a stack that is no heavier than those must come twice to be held.
 */
final class StackBudget {
  private static final long MAX_BYTES = 24 << 20;

  /** Stacks repeat the same few frames, so each is held once. */
  private final Map<String, String> frameTexts = new HashMap<>();

  private final TurnedAway turnedAway = new TurnedAway();

  private long bytes;
  private double heaviestLetGoMs = -1;

  /** Takes frames that it may replace with equal ones. */
  void offer(CulpritRow row, List<String> frames, double weightMs) {
    if (!admits(row, frames, weightMs)) {
      row.skipStack(weightMs);
    } else if (row.addStack(frames, weightMs)) {
      share(frames);
    }
  }

  /** Keeps the heaviest stacks, but before all others one for each of the leading rows. */
  void trim(Collection<CulpritRow> rows) {
    if (bytes <= MAX_BYTES) {
      return;
    }
    record Held(CulpritRow row, List<String> frames, double claimMs) {}
    List<Held> all = new ArrayList<>();
    for (CulpritRow row : rows) {
      List<String> typical = row.typicalStack();
      row.stacks()
          .forEach(
              (frames, weightMs) ->
                  all.add(
                      new Held(row, frames, frames.equals(typical) ? row.totalMs() : weightMs)));
    }
    all.sort(Comparator.comparingDouble(Held::claimMs).reversed());
    frameTexts.clear();
    bytes = 0;
    heaviestLetGoMs = -1;
    for (Held stack : all) {
      if (bytes < MAX_BYTES / 2) {
        share(stack.frames());
      } else {
        stack.row().stacks().remove(stack.frames());
        heaviestLetGoMs = Math.max(heaviestLetGoMs, stack.claimMs());
      }
    }
  }

  /** The stack that will stand for its row claims all of the row's time, as it does in a trim. */
  private boolean admits(CulpritRow row, List<String> frames, double weightMs) {
    boolean typical = row.stacks().isEmpty() || weightMs > row.heaviestSampleMs();
    if ((typical ? row.totalMs() : weightMs) > heaviestLetGoMs) {
      return true;
    }
    // The frames of a culprit's first stall are not even hashed: its time will tell if it returns.
    return row.count() > 1 && (row.stacks().containsKey(frames) || turnedAway.cameBefore(frames));
  }

  private void share(List<String> frames) {
    bytes += 150 + 6L * frames.size();
    frames.replaceAll(
        frame -> {
          String shared = frameTexts.putIfAbsent(frame, frame);
          bytes += shared == null ? 90 + frame.length() : 0;
          return shared == null ? frame : shared;
        });
  }
}
