package dev.loopwatch.benchmarks.runtime;

import dev.loopwatch.loop.EventLoop;
import dev.loopwatch.loop.Timer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;

/** The workloads of node-speed.mjs, with the same names and sizes, on the bundled loop. */
final class Workloads {
  private static final Path HERE = Path.of(".");

  interface Body {
    void start(EventLoop loop, int count, Runnable done);
  }

  record Workload(String name, int count, double goal, Body body) {}

  static final List<Workload> ALL =
      List.of(
          new Workload("nextTick chain", 2_000_000, 2, chain(EventLoop::nextTick, 1)),
          new Workload("nextTick batch", 1_000_000, 2, batch(EventLoop::nextTick)),
          new Workload(
              "setImmediate chain (one per iteration)",
              200_000,
              2,
              chain(EventLoop::setImmediate, 1)),
          new Workload("setImmediate batch", 1_000_000, 2, batch(EventLoop::setImmediate)),
          new Workload("timers schedule+cancel, one duration", 1_000_000, 2, timers(1)),
          new Workload("timers schedule+cancel, 10,000 durations", 1_000_000, 2, timers(10_000)),
          new Workload("pool round trip, 1 in flight", 10_000, 2.5, chain(Workloads::poolJob, 1)),
          new Workload(
              "pool round trip, 64 in flight", 50_000, 2.5, chain(Workloads::poolJob, 64)));

  private Workloads() {}

  private static Body chain(BiConsumer<EventLoop, Runnable> schedule, int width) {
    return (loop, count, done) -> {
      Runnable step =
          new Runnable() {
            int started;
            int finished;

            @Override
            public void run() {
              if (++finished == count) {
                done.run();
              } else if (started++ < count - width) {
                schedule.accept(loop, this);
              }
            }
          };
      for (int i = 0; i < width; i++) {
        schedule.accept(loop, step);
      }
    };
  }

  /** A chain as wide as it is long: everything is scheduled before anything runs. */
  private static Body batch(BiConsumer<EventLoop, Runnable> schedule) {
    return (loop, count, done) -> chain(schedule, count).start(loop, count, done);
  }

  private static Body timers(int durations) {
    return (loop, count, done) -> {
      Timer[] all = new Timer[count];
      for (int i = 0; i < count; i++) {
        all[i] = loop.setTimeout(Duration.ofMillis(60_000 + i * 7919L % durations), () -> {});
      }
      for (Timer timer : all) {
        timer.cancel();
      }
      done.run();
    };
  }

  /** One cheap system call. */
  static boolean poolWork() {
    return Files.exists(HERE);
  }

  private static void poolJob(EventLoop loop, Runnable callback) {
    loop.pool().submit(Workloads::poolWork).onCompletion((exists, error) -> callback.run());
  }
}
