package dev.loopwatch.demo.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedosTest {
  @Test
  void theFixTakesTheSameNames() {
    List<String> names = new ArrayList<>(List.of(""));
    for (int i = 0; names.get(i).length() < 8; i++) {
      for (String next : List.of("a", " ", "!")) {
        names.add(names.get(i) + next);
      }
    }
    names.addAll(List.of("a ".repeat(50), "a ".repeat(49) + "a", "a ".repeat(50) + "a"));
    assertThat(names.stream().filter(Redos.LINEAR.asMatchPredicate()).toList())
        .contains("a a", "a ".repeat(50))
        .isEqualTo(names.stream().filter(Redos.BACKTRACKING.asMatchPredicate()).toList());
  }
}
