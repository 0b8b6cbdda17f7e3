package dev.loopwatch.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class PreparationTest {
  private static final long STEP = Preparation.LULL_NANOS / 2;

  private long now;
  private long classes;
  private boolean urgent;
  private int begun;
  private int fullHeaps;
  private final Queue<Runnable> jobs = new ArrayDeque<>();
  private final Preparation preparation =
      new Preparation(0, () -> classes, () -> urgent, jobs::add, this::work);

  @Test
  void itWaitsWhileClassesLoadAndBeginsOnceInTheFirstLull() {
    for (int i = 0; i < 10; i++) {
      classes++;
      look();
      look();
    }
    assertThat(preparation.hasBegun()).isFalse();

    look();
    assertThat(preparation.hasBegun()).isTrue();
    look();
    assertThat(begun).isOne();
  }

  @Test
  void whatIsUrgentDoesNotWaitForALull() {
    urgent = true;
    look();

    assertThat(begun).isOne();
  }

  @Test
  void aJvmThatCountsNoClassesHasALullAtOnce() {
    classes = -1;
    look();
    look();
    look();

    assertThat(begun).isOne();
  }

  @Test
  void aJvmThatNeverStopsLoadingWaitsASecond() {
    while (begun == 0) {
      classes++;
      look();
    }

    assertThat(now).isEqualTo(Preparation.LATEST_NANOS);
  }

  @Test
  void aFullHeapPutsItOffByASecond() {
    urgent = true;
    fullHeaps = 1;
    assertThatThrownBy(this::look).isInstanceOf(OutOfMemoryError.class);
    long failedAt = now;
    while (begun == 0 && now < 5 * Preparation.LATEST_NANOS) {
      look();
    }
    assertThat(now - failedAt).isEqualTo(Preparation.LATEST_NANOS);

    now += 2 * Preparation.LATEST_NANOS;
    look();
    assertThat(begun).isOne();
  }

  private void look() {
    now += STEP;
    preparation.afterLook(now);
    while (!jobs.isEmpty()) {
      jobs.remove().run();
    }
  }

  private void work() {
    if (fullHeaps-- > 0) {
      throw new OutOfMemoryError();
    }
    begun++;
  }
}
