package dev.loopwatch.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loopwatch.agent.inspect.Clocks;
import dev.loopwatch.agent.inspect.StackCamera;
import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Event;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.measure.OwnPauses;
import dev.loopwatch.core.measure.WatchSettings;
import dev.loopwatch.core.options.Stacks;
import dev.loopwatch.core.policy.Muting;
import dev.loopwatch.core.policy.Warmup;
import dev.loopwatch.core.pool.Pools;
import dev.loopwatch.core.pool.PrivateFields;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.request.Grip;
import dev.loopwatch.core.request.Requests;
import dev.loopwatch.core.sample.PoolSampler;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.Stacked;
import dev.loopwatch.core.stall.Round;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class WatchTest implements Watch.Host {
  private final Health health = new Health(notice -> {});
  private final AtomicInteger starts = new AtomicInteger();
  private final AtomicInteger rounds = new AtomicInteger();
  private Duration startTakes = Duration.ZERO;

  @Test
  void theWatchdogGoesOnAfterFailingToStartAndAfterFailingInARound() throws InterruptedException {
    Watch watch = newWatch();
    watch.start();
    watch.loops().discover(Thread.currentThread(), Stacked.onLoop(Stacked.SELECT));

    await().until(() -> rounds.get() > 3);
    watch.stop();

    assertThat(health.errors()).isEqualTo(2);
    assertThat(health.notices())
        .containsExactly(
            "diagnosis: java.lang.StackOverflowError", "watchdog: java.lang.OutOfMemoryError");
  }

  @Test
  void aWatchdogThatIsSlowToAnswerIsNotTakenForNoStall() throws InterruptedException {
    startTakes = Duration.ofMillis(700);
    Watch watch = newWatch();
    watch.start();
    watch.loops().discover(Thread.currentThread(), Stacked.onLoop(Stacked.HANDLER));

    List<Stall> stalls = watch.stallsInProgress();
    watch.stop();

    assertThat(stalls).hasSize(1);
  }

  private Watch newWatch() {
    long origin = System.nanoTime();
    WatchSettings settings = new WatchSettings(50_000_000, 10_000_000, 20_000_000, false);
    return new Watch(
        settings,
        new Warmup(0),
        Stacked.KNOWN,
        List.of(),
        () -> System.nanoTime() - origin,
        health,
        this);
  }

  /** It is called twice, since it fails the first time. */
  @Override
  public void startExporting() {
    await().pollDelay(startTakes).until(() -> true);
    if (starts.incrementAndGet() == 1) {
      throw new OutOfMemoryError();
    }
  }

  @Override
  public List<Alert> round(Round round) {
    if (rounds.incrementAndGet() == 1) {
      throw new StackOverflowError();
    }
    return List.of();
  }

  @Override
  public boolean hooksNeedTrackers() {
    return false;
  }

  @Override
  public Clocks clocks() {
    return new Clocks();
  }

  @Override
  public OwnPauses ownPauses() {
    return new OwnPauses(() -> 0);
  }

  @Override
  public void prepare() {}

  @Override
  public AppCode appCode() {
    return Stacked.acme(Stacked.KNOWN);
  }

  @Override
  public StackCamera camera() {
    return new StackCamera(Stacks.OFF, Stacked.KNOWN, health);
  }

  @Override
  public PrivateFields fields() {
    return new PrivateFields(type -> {});
  }

  @Override
  public void study(List<StackTraceElement> frames) {}

  @Override
  public boolean collectedOnRequest() {
    return false;
  }

  @Override
  public Muting muting() {
    return new Muting(1, List.of(), new Warmup(0), () -> 0);
  }

  @Override
  public long poolWaitLimit() {
    return PoolSampler.NO_LIMIT;
  }

  @Override
  public @Nullable Pools pools() {
    return null;
  }

  @Override
  public Requests requests() {
    return new Requests(
        List.of(),
        fields(),
        new Loops(Stacked.KNOWN, () -> 0, () -> 0, 1, new Health(notice -> {}), () -> {}),
        () -> 0,
        1);
  }

  @Override
  public Grip gripOn(Thread thread) {
    return Grip.NONE;
  }

  @Override
  public void publish(Event event) {}
}
