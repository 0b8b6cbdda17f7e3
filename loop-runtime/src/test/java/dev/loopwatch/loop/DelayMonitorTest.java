package dev.loopwatch.loop;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DelayMonitorTest {
  private long now = Long.MAX_VALUE - 1_000_000_000; // The clock may wrap.
  private final Activity activity = new Activity(() -> now);
  private final DelayMonitor monitor =
      new DelayMonitor(activity, new Poller(new Inbox(), new Callbacks()), ofMillis(10));

  DelayMonitorTest() {
    activity.start();
  }

  private void work(long millis) {
    now += millis * 1_000_000;
  }

  private void idle(long millis) {
    for (long left = millis * 1_000_000; left > 0; ) {
      long waited = activity.enterPoll(left);
      now += waited;
      left -= waited;
      activity.leavePoll();
    }
  }

  private double percentile(double percent) {
    return monitor.percentile(percent).toNanos() / 1e6;
  }

  @Test
  void emptyOrIdleEverythingReadsZero() {
    assertThat(monitor.count()).isZero();
    assertThat(List.of(monitor.min(), monitor.max(), monitor.mean(), monitor.stddev()))
        .containsOnly(Duration.ZERO);
    monitor.enable();
    idle(1000);

    assertThat(monitor.count()).isEqualTo(100);
    assertThat(monitor.percentiles().values()).containsOnly(Duration.ZERO);
  }

  @Test
  void aBlockOf200MillisEachSecondReadsAsAClientFeelsIt() {
    monitor.enable();
    for (int second = 0; second < 10; second++) {
      work(200);
      idle(800);
    }

    assertThat(percentile(50)).isZero();
    assertThat(percentile(90)).isCloseTo(100, within(1.0));
    assertThat(percentile(99)).isCloseTo(190, within(1.0));
    assertThat(monitor.max()).isEqualTo(ofMillis(200));
    assertThat(monitor.mean()).isCloseTo(ofMillis(21), ofMillis(1));
  }

  @Test
  void oneLongBlockWeighsAsMuchAsItLastsAndShowsWhileItDoes() {
    monitor.enable();
    idle(18_000);
    work(1000);
    assertThat(monitor.max()).isEqualTo(ofSeconds(1));
    work(1000);
    idle(1);

    assertThat(percentile(99)).isCloseTo(1800, within(3.0));
    assertThat(monitor.max()).isEqualTo(ofSeconds(2));
  }

  @Test
  void blocksNextToEnableDisableAndResetCountAndDisabledTimeDoesNot() {
    work(5000);
    assertThat(List.of(monitor.enable(), monitor.enable())).containsExactly(true, false);
    work(103);
    assertThat(List.of(monitor.disable(), monitor.disable())).containsExactly(true, false);
    work(5000);
    monitor.enable();
    idle(10);
    assertThat(monitor.max()).isEqualTo(ofMillis(103));
    assertThat(monitor.count()).isEqualTo(11);

    monitor.reset();
    work(50);
    assertThat(monitor.max()).isEqualTo(ofMillis(50));
    assertThat(monitor.count()).isEqualTo(5);
  }

  @Test
  void aPauseOfTheProcessCountsOnAnIdleLoopAndTimerSlackDoesNot() {
    monitor.enable();
    now += activity.enterPoll(Poller.FOREVER) + 2_000_000;
    activity.leavePoll();
    assertThat(monitor.max()).isZero();

    now += activity.enterPoll(Poller.FOREVER) + 400_000_000;
    activity.leavePoll();
    assertThat(monitor.max()).isEqualTo(ofMillis(400));
  }

  @Test
  void samplesAboveAnHourAreCounted() {
    monitor.enable();
    work(3_600_050);

    assertThat(monitor.exceeds()).isEqualTo(5);
  }

  @Test
  void badArgumentsAreRefused() {
    for (double bad : new double[] {0, -1, 100.1, Double.NaN}) {
      assertThatThrownBy(() -> monitor.percentile(bad))
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThatThrownBy(() -> EventLoop.create().monitorEventLoopDelay(Duration.ZERO))
        .hasMessageContaining("1 ms");
  }

  @Test
  void utilizationIsTheShareOfTimeOutsidePoll() {
    assertThat(activity.utilization().ratio()).isZero();
    idle(300);
    work(100);
    Utilization first = activity.utilization();
    activity.enterPoll(Poller.FOREVER);
    work(50);

    assertThat(first.ratio()).isEqualTo(0.25);
    assertThat(activity.utilization().since(first))
        .isEqualTo(new Utilization(ofMillis(50), Duration.ZERO));
  }

  @Test
  void anotherThreadSeesARealLoopWhileItIsStuckAndTheMonitorDoesNotKeepItAlive() {
    EventLoop loop = EventLoop.create();
    DelayMonitor real = loop.monitorEventLoopDelay();
    real.enable();
    CompletableFuture<Void> release = new CompletableFuture<>();
    CompletableFuture<Void> ended = loop.start(own -> own.setImmediate(release::join));
    try {
      await()
          .until(
              () ->
                  real.percentile(99).toMillis() >= 100
                      && loop.eventLoopUtilization().active().toMillis() >= 100);
    } finally {
      release.complete(null);
    }

    assertThat(ended).succeedsWithin(Loops.PATIENCE);
  }
}
