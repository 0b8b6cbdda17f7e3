package dev.loopwatch.loop;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TimerPropertiesTest {
  private record Entry(long deadline, Timer timer) {}

  @Property(seed = "1", tries = 200)
  void theHeapAgreesWithAStableSort(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 500) int deadlines) {
    Random random = new Random(seed);
    TimerHeap heap = new TimerHeap();
    List<Entry> model = new ArrayList<>();
    for (int step = 0; step < 2000; step++) {
      boolean growing = step / 500 % 2 == 0;
      if (model.isEmpty() || random.nextInt(10) < (growing ? 8 : 2)) {
        Entry entry = new Entry(random.nextInt(deadlines), new Timer(null, 0, () -> {}));
        heap.add(entry.timer, entry.deadline);
        model.add(entry);
        model.sort(Comparator.comparingLong(Entry::deadline));
      } else if (random.nextInt(4) > 0) {
        Timer cancelled = model.remove(random.nextInt(model.size())).timer;
        cancelled.callback = null;
        heap.cancelled(cancelled);
        assertThat(heap.size())
            .as("dead timers are let go")
            .isLessThanOrEqualTo(Math.max(64, 4 * model.size() + 3));
      } else {
        expectFirst(heap, model.remove(0));
      }
    }
    model.forEach(entry -> expectFirst(heap, entry));
    assertThat(heap.firstDeadline()).isEqualTo(TimerHeap.NO_DEADLINE);
  }

  private static void expectFirst(TimerHeap heap, Entry expected) {
    assertThat(heap.firstDeadline()).isEqualTo(expected.deadline);
    assertThat(heap.removeFirst()).isSameAs(expected.timer);
  }

  /** Each callback acts on a random timer, which may be due, finished, cancelled or itself. */
  @Property(seed = "2", tries = 100)
  void aTimerRunsOnceAndOnTimeUnlessItWasCancelledFirst(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 300) int count) {
    Random random = new Random(seed);
    AtomicLong millis = new AtomicLong();
    Set<Integer> outstanding = new HashSet<>();
    Loops.trace(
        EventLoop.builder().clock(() -> millis.get() * 1_000_000),
        (loop, log) -> {
          loop.onIdle(millis::incrementAndGet).unref();
          List<Timer> timers = new ArrayList<>();
          for (int i = 0; i < count; i++) {
            int id = i;
            int delay = 1 + random.nextInt(20);
            outstanding.add(id);
            timers.add(
                loop.setTimeout(
                    ofMillis(delay),
                    () -> {
                      assertThat(millis).hasValue(delay);
                      assertThat(outstanding.remove(id)).isTrue();
                      int victim = random.nextInt(count);
                      timers.get(random.nextInt(count)).unref().unref().ref();
                      timers.get(victim).cancel();
                      outstanding.remove(victim);
                    }));
          }
        });

    assertThat(outstanding).isEmpty();
  }

  @Property(seed = "3", tries = 100)
  void immediatesRunInOrderButForTheCancelled(@ForAll List<Boolean> cancel) {
    List<String> trace =
        Loops.trace(
            (loop, log) -> {
              for (int i = 0; i < cancel.size(); i++) {
                String id = "" + i;
                Immediate immediate = loop.setImmediate(() -> log.add(id));
                if (cancel.get(i)) {
                  immediate.cancel();
                  immediate.unref().ref().cancel();
                }
              }
            });

    assertThat(trace)
        .isEqualTo(
            IntStream.range(0, cancel.size())
                .filter(i -> !cancel.get(i))
                .mapToObj(i -> "" + i)
                .toList());
  }

  @Property(seed = "4", tries = 50)
  void aJobEitherRunsOrIsCancelledAndReportsOnce(@ForAll List<Boolean> cancel) {
    Set<Integer> ran = ConcurrentHashMap.newKeySet();
    List<String> reports =
        Loops.trace(
            (loop, log) -> {
              for (int i = 0; i < cancel.size(); i++) {
                int id = i;
                Job<Boolean> job =
                    loop.pool().submit(id % 3 == 0 ? "lookup" : "user", () -> ran.add(id));
                boolean cancelled = cancel.get(i) && job.cancel();
                job.onCompletion(
                    (result, error) -> {
                      assertThat(ran.contains(id)).isNotEqualTo(cancelled);
                      assertThat(error instanceof CancellationException).isEqualTo(cancelled);
                      log.add("" + id);
                    });
              }
            });

    assertThat(reports).hasSize(cancel.size()).doesNotHaveDuplicates();
  }
}
