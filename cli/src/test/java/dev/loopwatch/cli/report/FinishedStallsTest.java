package dev.loopwatch.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.cli.report.FinishedStalls.Finished;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FinishedStallsTest {
  private static final int ADDED = 3 * FinishedStalls.AT_LEAST + 1;

  private final Run run = new Run();
  private final FinishedStalls finished = new FinishedStalls();

  @Test
  void allOfTheLatestAreFoundAndNoneOfTheOldest() {
    IntStream.range(0, ADDED).forEach(i -> finished.add(id(i), stall(i)));

    assertThat(IntStream.range(ADDED - FinishedStalls.AT_LEAST, ADDED))
        .allMatch(i -> stall(i).equals(finished.find(id(i))));
    assertThat(IntStream.range(0, FinishedStalls.AT_LEAST))
        .allMatch(i -> finished.find(id(i)) == null);
  }

  @Test
  void anIdIsOfOneRunAndStandsForItsLatestStall() {
    finished.add(id(1), stall(1));
    finished.add(id(1), stall(2));

    assertThat(finished.find(id(1))).isEqualTo(stall(2));
    assertThat(finished.find(new StallId(new Run(), id(1).stall()))).isNull();
  }

  private StallId id(int number) {
    return new StallId(run, "mycmfwn2-" + number);
  }

  private static Finished stall(int number) {
    return new Finished(new Period(number, number + 60), number % 3);
  }
}
