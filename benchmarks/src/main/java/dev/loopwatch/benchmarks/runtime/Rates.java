package dev.loopwatch.benchmarks.runtime;

import java.util.Arrays;
import java.util.Locale;

/** The results of repeated runs. */
record Rates(double median, double min, double max) {
  static Rates of(double[] runs) {
    double[] sorted = runs.clone();
    Arrays.sort(sorted);
    return new Rates(sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
  }

  String format(String number) {
    return String.format(
        Locale.ROOT, number + " (" + number + " to " + number + ")", median, min, max);
  }
}
