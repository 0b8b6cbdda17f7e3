package dev.loopwatch.core.measure;

import static dev.loopwatch.core.measure.Rig.MS;
import static dev.loopwatch.core.measure.Rig.computing;
import static dev.loopwatch.core.measure.Rig.sleeping;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Interval;
import dev.loopwatch.core.event.PausedBy;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.probe.Scheduler;
import dev.loopwatch.core.stack.Snapshot;
import dev.loopwatch.core.stack.Stacked;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts as a stall on each kind of scheduler, from its load to the record. */
class SchedulerStallsTest implements Scheduler {
  private final Rig rig = new Rig();
  private boolean madeForComputing;
  private boolean busy;
  private List<Thread> threads = List.of(Thread.currentThread());
  private long waitingSince = NOTHING_WAITS;
  private long nanosPerTask = Long.MAX_VALUE;
  private boolean closed;

  @BeforeEach
  void watch() {
    rig.loops.addScheduler(this, Stacked.LIKE_NETTY);
    rig.idle(105);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void workThatWaitsForABlockedThreadIsOneStall(boolean forComputing) {
    madeForComputing = forComputing;
    holdUp(600, sleeping("nap"));

    Stall stall = rig.onlyStall();
    assertThat(stall.loop()).isEqualTo(name());
    assertThat(stall.cause()).isEqualTo(Cause.SLEEP);
    assertThat(stall.culprit().method()).isEqualTo("nap");
    assertThat(stall.durationMs()).isBetween(580.0, 600.0);
    assertThat(judgedDelayMs()).isBetween(580.0, 600.0);
  }

  @Test
  void aHeldThreadThatNothingWaitsForIsOnlyUtilization() {
    busy = true;
    rig.work(3000, sleeping("nap"));

    assertThat(rig.stalls).isEmpty();
    assertThat(intervals().map(Interval::utilization).max(Double::compare)).contains(1.0);
    assertThat(intervals().map(one -> one.delay().maxMs())).containsOnly(0.0);
  }

  @Test
  void computingIsAStallWhereThreadsMustStayFree() {
    holdUp(600, computing("hash"));

    assertThat(rig.onlyStall().cause()).isEqualTo(Cause.CPU);
    assertThat(rig.onlyStall().culprit().method()).isEqualTo("hash");
  }

  @Test
  void computingIsAPoolsWaitWhereThreadsAreMadeForIt() {
    madeForComputing = true;
    holdUp(600, computing("hash"));

    assertThat(rig.stalls).isEmpty();
    assertThat(judgedDelayMs()).isZero();
    assertThat(rig.rounds.stream().flatMap(round -> round.interval().pools().stream()))
        .anyMatch(pool -> pool.pool().equals("workers") && pool.waits().maxMs() > 550);
  }

  @Test
  void blockingAfterALongBacklogOfComputingIsAStallOfItsOwnLength() {
    madeForComputing = true;
    busy = true;
    waitingSince = rig.now;
    rig.work(5000, computing("hash"));
    rig.work(300, sleeping("nap"));
    release();

    assertThat(rig.onlyStall().cause()).isEqualTo(Cause.SLEEP);
    assertThat(rig.onlyStall().durationMs()).isBetween(280.0, 320.0);
  }

  @Test
  void aRunawayRegexIsAStallEvenThere() {
    madeForComputing = true;
    rig.loops.regexBegin(Pattern.compile("(a+)+b"), 30);
    holdUp(600, Rig.searching());

    assertThat(rig.onlyStall().cause()).isEqualTo(Cause.REGEX);
    assertThat(rig.onlyStall().detail().pattern()).isEqualTo("(a+)+b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSampleOfTheTasksThatQueuedUpIsNotChargedTheOneThatHeldThem(boolean forComputing) {
    madeForComputing = forComputing;
    rig.loops.regexBegin(Pattern.compile("(a+)+b"), 30);
    busy = true;
    waitingSince = rig.now;
    rig.work(2000, Rig.searching());
    // The search ends just as the next stack is taken.
    Snapshot next = computing("reply");
    rig.duringCapture = () -> rig.show(next);
    for (int before = rig.captures; rig.captures == before; ) {
      rig.work(1, Rig.searching());
    }
    rig.work(10, next);
    release();

    assertThat(rig.onlyStall().cause()).isEqualTo(Cause.REGEX);
    assertThat(rig.onlyStall().parts())
        .filteredOn(part -> part.cause() == Cause.CPU)
        .singleElement()
        .satisfies(part -> assertThat(part.ms()).isLessThanOrEqualTo(20));
  }

  @Test
  void aStackFromJustBeforeASearchDoesNotEndIt() {
    madeForComputing = true;
    busy = true;
    waitingSince = rig.now;
    rig.afterCapture = () -> rig.loops.regexBegin(Pattern.compile("(a+)+b"), 30);
    while (rig.captures == 0) {
      rig.work(1, sleeping("nap"));
    }
    rig.afterCapture = () -> {};
    rig.work(600, Rig.searching());
    release();

    assertThat(rig.onlyStall().cause()).isEqualTo(Cause.REGEX);
    assertThat(rig.onlyStall().durationMs()).isGreaterThan(600);
  }

  @Test
  void searchesOnTwoThreadsStayOneStallWhenTheTurnPassesAtALateLook() throws InterruptedException {
    madeForComputing = true;
    searchOnTwoThreads();
    busy = true;
    waitingSince = rig.now;

    rig.work(300, Rig.searching());
    rig.computeUnwatched(150);
    rig.work(300, Rig.searching());
    release();

    assertThat(rig.onlyStall().durationMs()).isGreaterThan(700);
  }

  /** On a busy machine stacks are dear and few, and may all fall at the start of a turn. */
  @Test
  void aRunawayRegexIsAStallWhereverInTheTurnsItsStacksFall() throws InterruptedException {
    madeForComputing = true;
    rig.coreShare = 0.15;
    searchOnTwoThreads();

    for (long pause = MS; pause <= 8 * MS; pause += MS / 4) {
      rig.capturePause = pause;
      rig.stalls.clear();
      holdUp(500, Rig.searching());

      assertThat(rig.onlyStall().detail().backtracking()).as("at %d ns a stack", pause).isTrue();
    }
  }

  @Test
  void aSearchThatBeganAfterTheLastLookIsNotAsOldAsTheOneBefore() {
    Runnable quickSearch = () -> rig.loops.regexBegin(Pattern.compile("a"), 1);
    quickSearch.run();
    rig.duringCapture = quickSearch;
    holdUp(600, Rig.searching());

    assertThat(rig.onlyStall().cause()).isEqualTo(Cause.REGEX);
    assertThat(rig.onlyStall().detail().backtracking()).isFalse();
  }

  @Test
  void aShortPauseOfOursDoesNotMakeItsDelayCount() {
    nanosPerTask = MS / 100;
    busy = true;
    waitingSince = rig.now;

    rig.work(300, computing("start"));
    rig.pauseBy(PausedBy.LOOPWATCH, 25);
    rig.work(300, computing("start"));
    release();

    assertThat(rig.rounds).anyMatch(round -> round.stalls().stream().anyMatch(Stall::isOwn));
    assertThat(judgedDelayMs()).isZero();
  }

  @Test
  void aRegexThatEndedLongAgoMakesNoStallOfComputing() {
    madeForComputing = true;
    rig.loops.regexBegin(Pattern.compile("a"), 1);
    holdUp(600, computing("hash"));

    assertThat(rig.stalls).isEmpty();
  }

  @Test
  void aFloodOfTinyTasksIsDelayButNoStall() {
    nanosPerTask = MS / 100;
    holdUp(600, computing("start"));

    assertThat(rig.stalls).isEmpty();
    assertThat(intervals().mapToDouble(one -> one.delay().maxMs()).max().orElseThrow())
        .isGreaterThan(550);
    assertThat(judgedDelayMs()).isZero();
  }

  @Test
  void oneThatIsFoundTwiceIsWatchedOnceAndLetGoOfWhenItCloses() {
    rig.loops.addScheduler(this, Stacked.LIKE_NETTY);
    assertThat(rig.loops.all()).hasSize(2);
    closed = true;
    rig.idle(1000);

    assertThat(rig.loops.all()).containsExactly(rig.loop);
  }

  @Override
  public String name() {
    return "workers-1";
  }

  @Override
  public Object identity() {
    return this;
  }

  @Override
  public boolean isMadeForComputing() {
    return madeForComputing;
  }

  @Override
  public Load look(long now) {
    return new Load(
        busy ? threads : List.of(), threads.size(), waitingSince, 1, now / nanosPerTask);
  }

  @Override
  public boolean owns(Thread thread) {
    return false;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  private void searchOnTwoThreads() throws InterruptedException {
    Runnable search = () -> rig.loops.regexBegin(Pattern.compile("(a+)+b"), 30);
    Thread other = new Thread(search);
    other.start();
    other.join();
    search.run();
    threads = List.of(Thread.currentThread(), other);
  }

  private void holdUp(int millis, Snapshot doing) {
    busy = true;
    waitingSince = rig.now;
    rig.work(millis, doing);
    release();
  }

  private void release() {
    busy = false;
    waitingSince = NOTHING_WAITS;
    rig.idle(2000);
  }

  private Stream<Interval> intervals() {
    return rig.rounds.stream()
        .flatMap(round -> round.interval().loops().stream())
        .filter(one -> one.loop().equals(name()));
  }

  private double judgedDelayMs() {
    return rig.rounds.stream()
        .flatMap(round -> round.loopsToJudge().stream())
        .filter(one -> one.loop().equals(name()))
        .mapToDouble(one -> one.delay().maxMs())
        .max()
        .orElseThrow();
  }
}
