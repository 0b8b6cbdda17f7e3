package dev.loopwatch.core.diagnose;

import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Detail;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.event.NoStack;
import dev.loopwatch.core.evidence.Callback;
import dev.loopwatch.core.evidence.Evidence;
import dev.loopwatch.core.evidence.Pause;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.evidence.Slice;
import dev.loopwatch.core.evidence.SlowCallback;
import dev.loopwatch.core.evidence.Work;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.Frames;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the account of a stall in three steps. The clocks say how much the machine took, and how
 * much of the rest went in computing and in waiting. Each sample is charged the time that it can
 * stand for. Charges with one cause and one culprit make a share.
 */
public final class Diagnosis {
  private final long thresholdNanos;
  private final AppCode app;

  public Diagnosis(long thresholdNanos, AppCode app) {
    this.thresholdNanos = thresholdNanos;
    this.app = app;
  }

  public Account of(Evidence evidence) {
    ClockedTime clocked = new ClockedTime(evidence, this::sharesOf);
    List<Share> shares = new ArrayList<>(clocked.machineShares());
    for (CallbackGroup group : CallbackGroup.split(evidence, clocked.pieces(), thresholdNanos)) {
      List<Reading> readings =
          Lists.map(
              Lists.those(group.samples(), this::isAtWork), sample -> Reading.of(sample, app));
      List<Charge> charges = new Charging(group, readings, thresholdNanos).charges();
      QuickCallbacks quick = new QuickCallbacks(evidence, app);
      if (group.isQuick() && quick.areTheCause(charges)) {
        shares.addAll(quick.sharesOf(Lists.those(charges, Charge::computes), group.nanos()));
        charges = Lists.those(charges, charge -> !charge.computes());
      }
      for (List<Charge> alike : Charge.ranked(charges, Charge::key)) {
        shares.add(shareOf(alike, group.callback(), evidence.start()));
      }
    }
    SlowCallback longest = Lists.least(evidence.slowCallbacks(), slow -> -slow.nanos());
    return new Account(
        evidence.start(),
        evidence.end(),
        evidence.longestDelay(),
        longest == null ? 0 : longest.nanos(),
        clocked.cpuNanos(),
        clocked.loadingNanos(),
        evidence.work(),
        shares,
        evidence.noStack());
  }

  /** Returns the account of a pause of the whole process. */
  public Account of(Pause pause, boolean loading) {
    long nanos = pause.nanos();
    return new Account(
        pause.start(),
        pause.end(),
        nanos,
        0,
        Slice.UNKNOWN,
        loading ? nanos : 0,
        Work.NONE,
        List.of(
            collection(pause, pause.gcNanos(), false), stop(pause, nanos - pause.gcNanos(), false)),
        NoStack.LATE);
  }

  private boolean isAtWork(Sample sample) {
    return !app.known().isPolling(sample.snapshot().frames());
  }

  private List<Share> sharesOf(Pause pause, long gcNanos, long otherNanos) {
    boolean echo = pause.nanos() >= thresholdNanos;
    return List.of(collection(pause, gcNanos, echo), stop(pause, otherNanos, echo));
  }

  private Share collection(Pause pause, long nanos, boolean echo) {
    List<StackTraceElement> asker = pause.requestedBy();
    if (asker == null) {
      return new Share(nanos, 0, Cause.GC, null, Detail.NONE, null, List.of(), echo, false, null);
    }
    List<StackTraceElement> frames = Frames.trim(asker, app.known());
    Detail why = Detail.NONE.withCircumstance(Causes.whyCollected(frames));
    int samples = frames.isEmpty() ? 0 : 1;
    return new Share(
        nanos, samples, Cause.GC, app.blame(frames), why, null, frames, echo, false, null);
  }

  private static Share stop(Pause pause, long nanos, boolean echo) {
    Detail by = Detail.NONE.withPausedBy(pause.by());
    return new Share(nanos, 0, Cause.PAUSED, null, by, null, List.of(), echo, false, null);
  }

  private Share shareOf(List<Charge> alike, @Nullable Callback unsampled, long since) {
    Cause cause = alike.get(0).cause();
    if (cause == Cause.CPU_STARVED) {
      return Share.of(Charge.weight(alike), cause);
    }
    List<Charge> ofCulprit = Charge.heaviest(alike, Charge::culprit);
    List<Charge> shown = ofCulprit.isEmpty() ? alike : ofCulprit;
    Callback callback = Charge.heaviestCallback(shown, app);
    return new Share(
        Charge.weight(alike),
        Charge.stacksSince(alike, since),
        cause,
        Charge.heaviestBlame(shown),
        Details.of(cause, shown, app),
        callback != null ? callback : unsampled,
        Charge.heaviestStack(shown),
        false,
        2 * Charge.weight(Lists.those(alike, Charge::isLoading)) > Charge.weight(alike),
        Charge.heaviestRequest(alike));
  }
}
