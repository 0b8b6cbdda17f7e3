package dev.loopwatch.agent.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loopwatch.agent.diagnose.Snapshot;
import dev.loopwatch.agent.options.Stacks;
import dev.loopwatch.export.Health;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StackCameraTest {
  private final Health health = new Health(notice -> {});
  private final ReentrantLock first = new ReentrantLock();
  private final ReentrantLock second = new ReentrantLock();
  private final List<Thread> threads = new ArrayList<>();
  private long now;
  private boolean quiet;

  private interface Body {
    void run() throws InterruptedException;
  }

  @AfterEach
  void endThreads() {
    threads.forEach(Thread::interrupt);
  }

  @Test
  void aLockIsSeenWithItsOwnerAndAFutureWithNone() {
    Thread owner = start("owner", first, () -> new CountDownLatch(1).await());
    Thread waiter = start("waiter", second, first::lockInterruptibly);

    Snapshot.Lock lock = snapshot(Stacks.AUTO, waiter).lock();

    assertThat(lock.owner()).isEqualTo("owner");
    assertThat(lock.ownerFrames().toString()).contains("CountDownLatch.await");
    assertThat(lock.deadlock()).isFalse();
    assertThat(snapshot(Stacks.AUTO, owner).lock()).isNull();
  }

  @Test
  void aCycleOfOwnersIsADeadlock() {
    assertThat(waiterOfCycle(second::lockInterruptibly).lock().deadlock()).isTrue();
  }

  @Test
  void unlessOneOfThemWillGiveUp() {
    Snapshot waiter = waiterOfCycle(() -> assertThat(second.tryLock(1, TimeUnit.HOURS)).isTrue());

    assertThat(waiter.lock().deadlock()).isFalse();
  }

  @Test
  void withStacksOffTheStateAndTheOwnerAreStillKnown() {
    start("owner", first, () -> new CountDownLatch(1).await());

    Snapshot snapshot = snapshot(Stacks.OFF, start("waiter", second, first::lockInterruptibly));

    assertThat(snapshot.frames()).isEmpty();
    assertThat(snapshot.lock().owner()).isEqualTo("owner");
  }

  @Test
  void afterASlowCaptureThreadsAreStoppedOnlyWhenNoneComputes() {
    Safepoints safepoints = new Safepoints(Stacks.AUTO, false, () -> quiet, () -> now, health);
    safepoints.took(Safepoints.SLOW_NANOS - 1);
    assertThat(safepoints.allowed()).isTrue();

    safepoints.took(Safepoints.SLOW_NANOS);
    assertThat(health.notices()).singleElement().asString().contains("UseCountedLoopSafepoints");
    now += 99 * Safepoints.SLOW_NANOS;
    assertThat(safepoints.allowed()).isFalse();
    quiet = true;
    assertThat(safepoints.allowed()).isTrue();

    quiet = false;
    now += Safepoints.SLOW_NANOS;
    assertThat(safepoints.allowed()).isTrue();
  }

  @Test
  void safeIsWaryOnlyWhereCountedLoopsDoNotPoll() {
    assertThat(new Safepoints(Stacks.SAFE, false, () -> false, () -> 0, health).allowed())
        .isFalse();
    assertThat(new Safepoints(Stacks.SAFE, true, () -> false, () -> 0, health).allowed()).isTrue();
  }

  private Snapshot waiterOfCycle(Body takeSecond) {
    CountDownLatch bothHeld = new CountDownLatch(1);
    Thread owner =
        start(
            "owner",
            first,
            () -> {
              bothHeld.await();
              takeSecond.run();
            });
    Thread waiter = start("waiter", second, first::lockInterruptibly);
    bothHeld.countDown();
    await().until(() -> second.hasQueuedThread(owner) && owner.getState() != Thread.State.RUNNABLE);
    return snapshot(Stacks.AUTO, waiter);
  }

  private Snapshot snapshot(Stacks mode, Thread thread) {
    return new StackCamera(mode, health).take(List.of(thread)).snapshots().get(0);
  }

  /** Returns once the thread holds the lock and waits in its body. */
  private Thread start(String name, ReentrantLock held, Body body) {
    Thread thread =
        new Thread(
            () -> {
              held.lock();
              try {
                body.run();
              } catch (InterruptedException endOfTest) {
                Thread.currentThread().interrupt();
              } finally {
                held.unlock();
              }
            },
            name);
    threads.add(thread);
    thread.start();
    await().until(() -> thread.getState() == Thread.State.WAITING);
    return thread;
  }
}
