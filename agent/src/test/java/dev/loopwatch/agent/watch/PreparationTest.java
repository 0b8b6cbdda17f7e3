package dev.loopwatch.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PreparationTest {
  private static final long STEP = Preparation.LULL_NANOS / 2;

  private long now;
  private long classes;
  private boolean urgent;
  private int begun;
  private final Preparation preparation =
      new Preparation(() -> classes, () -> urgent, () -> begun++);

  @Test
  void itWaitsWhileClassesLoadAndBeginsOnceInTheFirstLull() {
    for (int i = 0; i < 100; i++) {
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
  void aHookThatNeedsItDoesNotWaitForALull() {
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

  private void look() {
    now += STEP;
    preparation.afterLook(now);
  }
}
