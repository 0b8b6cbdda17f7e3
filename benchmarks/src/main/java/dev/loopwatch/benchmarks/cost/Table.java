package dev.loopwatch.benchmarks.cost;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One figure for each set-up in each round. */
final class Table {
  private final Map<Setup, List<Double>> figures = new EnumMap<>(Setup.class);

  void add(Setup setup, double figure) {
    of(setup).add(figure);
  }

  List<Double> of(Setup setup) {
    return figures.computeIfAbsent(setup, unused -> new ArrayList<>());
  }

  /** Prints each baseline's level and each other set-up's change, in the unit or in percent. */
  void print(String title, String unit, boolean inPercent) {
    System.out.println(title);
    figures.forEach(
        (setup, values) -> {
          Estimate level = Estimate.of(of(setup.baseline()));
          Estimate change = Estimate.ofDifference(values, of(setup.baseline()));
          String changeText =
              inPercent ? change.times(100 / level.mean()).asChange("%") : change.asChange(unit);
          System.out.printf(
              "  %-30s %s%n",
              setup.label, setup == setup.baseline() ? level.asLevel(unit) : changeText);
        });
  }
}
