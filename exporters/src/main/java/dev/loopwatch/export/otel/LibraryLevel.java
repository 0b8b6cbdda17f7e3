package dev.loopwatch.export.otel;

/**
 * Stands in for {@code java.util.logging}'s levels as {@link LibraryLog} does for its logger, so
 * that OTLP also works on a runtime without that module.
 */
public enum LibraryLevel {
  SEVERE,
  WARNING,
  INFO,
  FINE,
  FINER,
  FINEST
}
