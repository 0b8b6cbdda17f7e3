package dev.loopwatch.benchmarks.cost;

import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.RunningServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What the agent adds to a server with 64 and 640 idle loops: CPU, wake-ups and memory. */
final class LoopCost {
  private static final int SETTLE_MILLIS = Integer.getInteger("settle", 60) * 1000;
  private static final int ROUNDS = Integer.getInteger("rounds", 4);
  private static final int MEASURE_MILLIS = 20_000;

  /** What one kind of server took beyond a bare one, round by round. */
  private static final class Excess {
    final List<Double> cpu = new ArrayList<>();
    final List<Double> wakeUps = new ArrayList<>();
    final List<Double> resident = new ArrayList<>();

    void add(Use use, Use bare) {
      cpu.add(use.cpuMillis - bare.cpuMillis);
      wakeUps.add(use.wakeUps - bare.wakeUps);
      resident.add(use.megabytes - bare.megabytes);
    }

    void print(String label) {
      System.out.printf(
          "%s: CPU %s; wake-ups %s; resident memory %s, from %+.0f to %+.0f%n",
          label,
          Estimate.of(cpu).asChange("ms/s"),
          Estimate.of(wakeUps).asChange("a second"),
          Estimate.of(resident).asChange("MB"),
          Collections.min(resident),
          Collections.max(resident));
    }
  }

  /** A process's totals, or its rates a second. */
  private record Use(double cpuMillis, double wakeUps, double megabytes) {
    static Use of(RunningServer server) throws IOException {
      Proc process = new Proc(server.pid());
      return new Use(
          process.cpuNanos("") / 1e6, (double) process.wakeUps(), process.residentMegabytes());
    }

    Use since(Use before) {
      double seconds = MEASURE_MILLIS / 1e3;
      return new Use(
          (cpuMillis - before.cpuMillis) / seconds,
          (wakeUps - before.wakeUps) / seconds,
          megabytes);
    }
  }

  private LoopCost() {}

  /** The collector sizes each JVM's heap differently, so every round starts new ones. */
  static void run() throws IOException, InterruptedException {
    for (int loops : new int[] {64, 640}) {
      Excess ofAgent = new Excess();
      Excess ofControl = new Excess();
      List<Double> liveHeap = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        try (RunningServer bare = start(hello(loops), loops);
            RunningServer control = start(hello(loops), loops);
            RunningServer watched = start(hello(loops).agent(), loops)) {
          Thread.sleep(SETTLE_MILLIS);
          Use bareBefore = Use.of(bare);
          Use controlBefore = Use.of(control);
          Use watchedBefore = Use.of(watched);
          Thread.sleep(MEASURE_MILLIS);
          Use baseline = Use.of(bare).since(bareBefore);
          ofControl.add(Use.of(control).since(controlBefore), baseline);
          ofAgent.add(Use.of(watched).since(watchedBefore), baseline);
          liveHeap.add(liveMegabytes(watched) - liveMegabytes(bare));
        }
      }
      ofAgent.print(loops + " loops, loopwatch");
      ofControl.print(loops + " loops, control");
      System.out.printf(
          "%d loops, loopwatch: live heap %s%n", loops, Estimate.of(liveHeap).asChange("MB"));
    }
  }

  private static double liveMegabytes(RunningServer server)
      throws IOException, InterruptedException {
    return new Proc(server.pid()).liveHeapKilobytes() / 1024.0;
  }

  private static Fork hello(int loops) {
    return Fork.main(NettyHello.class).flags("-Dloops=" + loops);
  }

  /** Each loop serves a request, so that it has all the state that a loop in use has. */
  private static RunningServer start(Fork fork, int loops) throws IOException {
    RunningServer server = RunningServer.start(fork);
    try (Client client = new Client(server.uri(), loops)) {
      client.load(0);
      return server;
    } catch (IOException failure) {
      server.close();
      throw failure;
    }
  }
}
