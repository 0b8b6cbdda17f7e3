package dev.loopwatch.benchmarks.cost;

import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Project;

/** A hello-world server and what watches it. */
enum Setup {
  NETTY("Netty, no agent"),
  CONTROL("Netty, no agent (control)"),
  LOOPWATCH("Netty, loopwatch"),
  JFR("Netty, JFR settings=profile"),
  BLOCKHOUND("Netty, BlockHound"),
  OPENTELEMETRY("Netty, OpenTelemetry agent"),
  VERTX("Vert.x, checker off"),
  VERTX_CHECKER("Vert.x, checker at 10 ms"),
  VERTX_LOOPWATCH("Vert.x, loopwatch");

  final String label;

  Setup(String label) {
    this.label = label;
  }

  Setup baseline() {
    return compareTo(VERTX) < 0 ? NETTY : VERTX;
  }

  Fork fork() {
    Fork fork =
        baseline() == NETTY
            ? Fork.main(NettyHello.class)
            : Fork.main(VertxHello.class, this == VERTX_CHECKER);
    return switch (this) {
      case NETTY, CONTROL, VERTX, VERTX_CHECKER -> fork;
      case LOOPWATCH, VERTX_LOOPWATCH -> fork.agent();
      case JFR -> fork.flags("-XX:StartFlightRecording=settings=profile,disk=false");
      case BLOCKHOUND -> fork.flags("-XX:+AllowRedefinitionToAddDeleteMethods", peer("blockhound"));
      case OPENTELEMETRY ->
          fork.flags(
              peer("opentelemetry-javaagent"),
              "-Dotel.traces.exporter=none",
              "-Dotel.metrics.exporter=none",
              "-Dotel.logs.exporter=none",
              // This one asks DNS for the host's name.
              "-Dotel.java.disabled.resource.providers=io.opentelemetry.instrumentation.resources.HostResourceProvider");
    };
  }

  private static String peer(String name) {
    return "-javaagent:" + Project.built("benchmarks/target/peers/" + name + ".jar");
  }
}
