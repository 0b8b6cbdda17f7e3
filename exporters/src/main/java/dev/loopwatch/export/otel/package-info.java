/** Metrics and log events in OpenTelemetry's model, pushed over OTLP or served to Prometheus. */
@NullMarked
package dev.loopwatch.export.otel;

import org.jspecify.annotations.NullMarked;
