package dev.loopwatch.benchmarks.cost;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/** The mean of independent measurements, with half the width of its 95% confidence interval. */
record Estimate(double mean, double margin) {

  static Estimate of(List<Double> values) {
    SummaryStatistics statistics = new SummaryStatistics();
    values.forEach(statistics::addValue);
    double t = new TDistribution(values.size() - 1).inverseCumulativeProbability(0.975);
    return new Estimate(
        statistics.getMean(), t * statistics.getStandardDeviation() / Math.sqrt(values.size()));
  }

  /** Estimates by how much {@code values} exceed the {@code baseline} measured beside each. */
  static Estimate ofDifference(List<Double> values, List<Double> baseline) {
    return of(
        IntStream.range(0, values.size()).mapToObj(i -> values.get(i) - baseline.get(i)).toList());
  }

  Estimate times(double factor) {
    return new Estimate(mean * factor, margin * factor);
  }

  String asLevel(String unit) {
    return String.format(Locale.ROOT, "%.1f +- %.1f %s", mean, margin, unit);
  }

  /** An interval that holds zero is no result, so only its bounds are given. */
  String asChange(String unit) {
    return Math.abs(mean) > margin
        ? String.format(Locale.ROOT, "%+.1f +- %.1f %s", mean, margin, unit)
        : String.format(
            Locale.ROOT,
            "inside the noise (%+.1f to %+.1f %s)",
            mean - margin,
            mean + margin,
            unit);
  }
}
