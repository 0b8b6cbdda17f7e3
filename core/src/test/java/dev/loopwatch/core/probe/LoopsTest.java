package dev.loopwatch.core.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.core.event.Notice;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.stack.Stacked;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoopsTest {
  private static final List<StackTraceElement> IDLE = Stacked.onLoop(Stacked.SELECT);

  private final List<Notice> notices = new ArrayList<>();
  private final Loops loops =
      new Loops(Stacked.KNOWN, () -> 0, () -> 1, 50_000_000, new Health(notices::add), () -> {});

  @Test
  void loopsThatShareAThreadNameAreToldApart() {
    Thread first = new Thread(() -> {}, "io-0");
    loops.discover(first, IDLE);
    loops.discover(first, IDLE);
    loops.discover(new Thread(() -> {}, "io-0"), IDLE);

    assertThat(loops.all()).extracting(LoopProbe::name).containsExactly("io-0", "io-0#2");
  }

  @Test
  void aThreadFindsItsLoopOnlyInTheTableThatHasIt() {
    Loops others = new Loops(Stacked.KNOWN, () -> 0, () -> 1, 1, new Health(n -> {}), () -> {});
    loops.discover(Thread.currentThread(), IDLE);
    assertThat(loops.current()).isSameAs(loops.all().get(0));
    assertThat(others.current()).isNull();

    others.discover(Thread.currentThread(), IDLE);
    assertThat(others.current()).isSameAs(others.all().get(0));
    assertThat(loops.current()).isSameAs(loops.all().get(0));

    loops.remove(loops.all());
    assertThat(loops.current()).isNull();
    assertThat(others.current()).isSameAs(others.all().get(0));
  }

  @Test
  void aThreadThatMerelySelectsIsNoLoop() {
    assertThat(loops.adoptCurrent(new Object())).isNull();
    loops.discover(
        Thread.currentThread(),
        Stacked.frames("sun.nio.ch.SelectorImpl.lockAndDoSelect com.acme.Shop.consume"));

    assertThat(loops.all()).isEmpty();
  }

  @Test
  void pastTheLimitLoopsAreLeftOutAndTheUserIsTold() {
    loops.discover(Thread.currentThread(), IDLE);
    for (int i = 0; i < Loops.MAX_LOOPS + 10; i++) {
      loops.discover(new Thread(() -> {}, "io-" + i), IDLE);
    }

    assertThat(loops.all()).hasSize(Loops.MAX_LOOPS);
    assertThat(loops.current().thread()).isSameAs(Thread.currentThread());
    assertThat(notices).singleElement().asString().contains("4096 loops");
  }
}
