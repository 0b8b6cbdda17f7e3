package dev.loopwatch.benchmarks.cost;

import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.RunningServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Idle CPU and memory with 64 and 640 loops, beside a bare thread that wakes as often. */
final class LoopCost {
  private static final int SETTLE_MILLIS = Integer.getInteger("settle", 60) * 1000;
  private static final int SLICES = 10;
  private static final int SLICE_MILLIS = 2000;

  private LoopCost() {}

  static void run() throws IOException, InterruptedException {
    for (int loops : new int[] {64, 640}) {
      try (RunningServer bare = start(hello(loops).flags("-Dbare=true"), loops);
          RunningServer watched = start(hello(loops).agent(), loops)) {
        Thread.sleep(SETTLE_MILLIS);
        Proc bareProcess = new Proc(bare.pid());
        Proc watchedProcess = new Proc(watched.pid());
        List<Double> bareCpu = new ArrayList<>();
        List<Double> watchedCpu = new ArrayList<>();
        for (int slice = 0; slice < SLICES; slice++) {
          // The bare thread is the main thread, which Linux knows by the launcher's name.
          long bareBefore = bareProcess.cpuNanos("java");
          long watchedBefore = watchedProcess.cpuNanos("loopwatch-");
          Thread.sleep(SLICE_MILLIS);
          bareCpu.add((bareProcess.cpuNanos("java") - bareBefore) / 1e3 / SLICE_MILLIS);
          watchedCpu.add(
              (watchedProcess.cpuNanos("loopwatch-") - watchedBefore) / 1e3 / SLICE_MILLIS);
        }
        Estimate ratio =
            Estimate.of(
                IntStream.range(0, SLICES)
                    .mapToObj(i -> watchedCpu.get(i) / bareCpu.get(i))
                    .toList());
        System.out.printf(
            "%d loops: the agent's threads %s, a bare thread %s, ratio %.2f +- %.2f; resident memory %+.0f MB, live heap %+d KB%n",
            loops,
            Estimate.of(watchedCpu).asLevel("ms/s"),
            Estimate.of(bareCpu).asLevel("ms/s"),
            ratio.mean(),
            ratio.margin(),
            watchedProcess.residentMegabytes() - bareProcess.residentMegabytes(),
            watchedProcess.liveHeapKilobytes() - bareProcess.liveHeapKilobytes());
      }
    }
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
