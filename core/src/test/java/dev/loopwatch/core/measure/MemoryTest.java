package dev.loopwatch.core.measure;

import static dev.loopwatch.core.measure.Rig.MS;
import static dev.loopwatch.core.measure.Rig.sleeping;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.loopwatch.core.evidence.Sample;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.sample.StackAllowance;
import dev.loopwatch.core.stack.Snapshot;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

/** However long an interval is set to be, the watchdog holds little until its end. */
class MemoryTest {
  private static final long HOUR = 3_600_000 * MS;

  private final Rig rig = new Rig(setup -> setup.interval = HOUR);

  @Test
  void loopsThatHaveEndedAreLetGoAndEachHasItsInterval() {
    for (int i = 0; i < 1000; i++) {
      rig.loops.discover(new Thread("brief-" + i), Rig.IDLE);
      rig.idle(10);
      assertThat(rig.loops.all()).hasSizeLessThanOrEqualTo(Watchdog.MAX_ENDED_LOOPS + 2);
    }
    rig.watchdog.stop(rig.now);

    assertThat(rig.intervals()).filteredOn(one -> one.loop().startsWith("brief-")).hasSize(1000);
  }

  @Test
  void finishedStallsAreHandedOnWithoutTheirStacks() {
    for (int i = 0; i < Watchdog.MAX_FINISHED_STALLS + 1; i++) {
      rig.callback(60, sleeping("nap"));
      rig.idle(100);
    }

    assertThat(rig.rounds).hasSize(1);
    assertThat(rig.rounds.get(0).stalls())
        .hasSize(Watchdog.MAX_FINISHED_STALLS)
        .allMatch(stall -> stall.stacks().isEmpty() && stall.culprit() != null);
  }

  @Test
  void onlySamplesWithAStackCountAgainstTheAllowance() {
    LoopHistory history = new LoopHistory(rig.loop, HOUR);
    Sample whole = new Sample(1, 1, Sample.RAN, sleeping("nap"), null, null, null);
    history.add(whole);
    for (int i = 0; i < 10; i++) {
      history.add(whole.withoutStack().at(2));
    }
    assertThat(history.isFull(2)).isFalse();

    history.add(whole.at(3));
    assertThat(history.isFull(2)).isTrue();

    history.forget(0, 2);
    assertThat(history.isFull(2)).isFalse();
    for (int i = 0; i < StackAllowance.MOST; i++) {
      history.add(whole.withoutStack().at(4));
    }
    assertThat(history.isFull(2)).isTrue();
  }

  /** Garbage is resident until a collection. With the rig's own, it is 35 KB in the interpreter. */
  @Test
  void aStallLeavesLittleGarbage() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Rig stackless = new Rig(setup -> setup.takesStacks = false);
    Snapshot nap = sleeping("nap");
    Runnable stall =
        () -> {
          stackless.callback(60, nap);
          stackless.idle(100);
        };
    stall.run();
    long before = threads.getCurrentThreadAllocatedBytes();

    for (int i = 0; i < 100; i++) {
      stall.run();
    }

    assertThat((threads.getCurrentThreadAllocatedBytes() - before) / 100).isLessThan(40_000);
    assertThat(stackless.finished()).hasSize(101);
  }

  @Test
  void theMoreLoopsAreBehindTheFewerStacksEachKeeps() {
    assertThat(StackAllowance.among(1)).isEqualTo(StackAllowance.MOST);
    assertThat(StackAllowance.among(100)).isLessThan(StackAllowance.MOST / 4);
    assertThat(StackAllowance.among(Loops.MAX_LOOPS)).isEqualTo(3);
  }
}
