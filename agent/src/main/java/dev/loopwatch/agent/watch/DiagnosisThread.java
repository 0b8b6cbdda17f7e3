package dev.loopwatch.agent.watch;

import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.guard.Lazy;
import dev.loopwatch.core.measure.Finding;
import dev.loopwatch.core.stall.FindingQueue;
import dev.loopwatch.core.stall.StallReporter;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes records of the watchdog's findings, in order, so that the watchdog only keeps time. */
final class DiagnosisThread {
  /** Whose a class is may take a jar's reading to find out, and decides which line is blamed. */
  private static final long STUDY_MILLIS = 250;

  private final FindingQueue findings;
  private final JobThread thread;
  private final JobThread student;
  private final Health health;
  private final AtomicBoolean drainAsked = new AtomicBoolean();
  private volatile @Nullable Lazy<StallReporter> reporter;

  DiagnosisThread(JobThread student, Health health) {
    this.findings = new FindingQueue(health);
    this.thread = new JobThread("diagnosis", health);
    this.student = student;
    this.health = health;
  }

  JobThread thread() {
    return thread;
  }

  /** Returns what takes findings, and never waits. The reporter is made for the first one. */
  Consumer<Finding> feed(Supplier<StallReporter> newReporter) {
    reporter = new Lazy<>(newReporter);
    Runnable drain = this::drain;
    return finding -> {
      findings.add(finding);
      if (!drainAsked.get()) {
        drainAsked.set(true);
        ask(drain);
      }
    };
  }

  /** Waits until all is reported, or until {@code System.nanoTime} reaches a deadline. */
  void finish(long deadline) {
    thread.awaitIdle(deadline);
    findings.abandon();
  }

  /** Waits a moment for what is to be learned from the stacks taken so far. */
  void awaitStudy() {
    student.awaitIdle(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(STUDY_MILLIS));
  }

  private void ask(Runnable drain) {
    try {
      thread.execute(drain);
    } catch (OutOfMemoryError heapIsFull) {
      drainAsked.set(false);
      throw heapIsFull;
    }
  }

  private void drain() {
    drainAsked.set(false);
    long studyEnds = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(STUDY_MILLIS);
    for (Finding finding = findings.poll(); finding != null; finding = findings.poll()) {
      try {
        StallReporter current = Objects.requireNonNull(reporter).get();
        if (finding instanceof Finding.Behind behind) {
          // When it has fallen behind, it catches up by leaving out what is no longer news.
          if (findings.hasNewerThan(behind) && current.knowsOf(behind)) {
            continue;
          }
          student.awaitIdle(studyEnds);
        } else if (finding instanceof Finding.KeptBusy) {
          student.awaitIdle(studyEnds);
        }
        current.accept(finding);
      } catch (RuntimeException | Error failure) {
        health.error("diagnosis", failure);
      }
    }
  }
}
