package dev.loopwatch.core.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.core.event.CallbackPhase;
import dev.loopwatch.core.event.Summary;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.probe.DurationBuckets;
import dev.loopwatch.core.probe.DurationCounts;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.stack.Stacked;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.HdrHistogram.Histogram;

class HandOffTest {

  @Property(seed = "1", tries = 200)
  void theCountsAreThoseOfAnHdrHistogram(
      @ForAll List<@LongRange(max = 4_000_000_000L) Long> micros) {
    DurationCounts counts = new DurationCounts();
    Histogram expected = new Histogram(Summary.DIGITS);
    for (long value : micros) {
      counts.recordMicros(value, 1);
      expected.recordValue(value);
    }

    assertThat(counts.take()).isEqualTo(Summary.of(expected));
    assertThat(counts.take()).isEqualTo(Summary.EMPTY);
  }

  @Property(seed = "1", tries = 200)
  void soAreThoseOfBucketsGatheredInAnyOrder(
      @ForAll List<@LongRange(max = 4_000_000_000L) Long> micros) {
    Summary.Builder gathered = new Summary.Builder();
    Histogram expected = new Histogram(Summary.DIGITS);
    for (long value : micros) {
      gathered.add(DurationBuckets.highestMicrosWith(value), 2);
      expected.recordValueWithCount(value, 2);
    }

    assertThat(gathered.build()).isEqualTo(Summary.of(expected));
  }

  @Property(seed = "2", tries = 20)
  void noCallbackIsLostOrCountedTwiceWhileTheWatchdogReads(
      @ForAll @Size(min = 1, max = 50) List<@IntRange(max = 20_000) Integer> micros,
      @ForAll CallbackPhase phase)
      throws InterruptedException {
    int rounds = 2000;
    AtomicLong clock = new AtomicLong();
    Loops loops =
        new Loops(
            Stacked.KNOWN, clock::get, () -> 1, Long.MAX_VALUE, new Health(notice -> {}), () -> {});
    loops.discover(Thread.currentThread(), Rig.IDLE);
    LoopProbe loop = loops.current();
    LoopMeter meter = new LoopMeter(loop, Long.MAX_VALUE, new WorkClock(loop, tid -> -1));
    Thread writer =
        new Thread(
            () -> {
              for (int round = 0; round < rounds; round++) {
                for (int value : micros) {
                  loop.callbackBegin(this, phase, 0);
                  clock.addAndGet(value * 1000L);
                  loop.callbacks().end();
                }
                loop.pollBegin(null, true);
                loop.pollEnd(null);
              }
            });

    Summary seen = Summary.EMPTY;
    writer.start();
    while (writer.isAlive()) {
      seen = seen.plus(take(meter, clock, phase));
    }
    writer.join();
    seen = seen.plus(take(meter, clock, phase));

    Histogram expected = new Histogram(Summary.DIGITS);
    micros.forEach(value -> expected.recordValueWithCount(value, rounds));
    assertThat(seen).isEqualTo(Summary.of(expected));
  }

  private Summary take(LoopMeter meter, AtomicLong clock, CallbackPhase phase) {
    return meter
        .close(clock.get(), 0, Instant.EPOCH)
        .callbacks()
        .getOrDefault(phase, Summary.EMPTY);
  }
}
