package dev.loopwatch.benchmarks.cost;

import dev.loopwatch.harness.RunningServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The time until a server listens, and its resident memory once it has served a little. */
final class StartupCost {
  private static final int ROUNDS = Integer.getInteger("rounds", 10);
  private static final int MEMORY_ROUNDS = 4;

  private StartupCost() {}

  static void run() throws IOException, InterruptedException {
    List<Setup> order = new ArrayList<>(List.of(Setup.values()));
    Random random = new Random(1);
    Table ready = new Table();
    for (int round = 0; round < ROUNDS; round++) {
      Collections.shuffle(order, random);
      for (Setup setup : order) {
        ready.add(setup, millisUntilReady(setup));
      }
    }
    ready.print("time until ready", "ms", false);

    Table memory = new Table();
    for (int round = 0; round < MEMORY_ROUNDS; round++) {
      for (Setup setup : order) {
        try (RunningServer server = RunningServer.start(setup.fork());
            Client client = new Client(server.uri(), 100)) {
          client.load(0);
          Thread.sleep(3000);
          memory.add(setup, new Proc(server.pid()).residentMegabytes());
        }
      }
    }
    memory.print("resident memory, 3 s after 100 requests", "MB", false);
  }

  /** Reads a pipe, where the harness would poll a file and blur the time. */
  private static double millisUntilReady(Setup setup) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(setup.fork().command()).redirectError(ProcessBuilder.Redirect.DISCARD);
    long start = System.nanoTime();
    Process process = builder.start();
    try (BufferedReader output = process.inputReader()) {
      if (output.lines().noneMatch(line -> line.startsWith("listening on"))) {
        throw new IOException(setup.label + " never listened");
      }
      return (System.nanoTime() - start) / 1e6;
    } finally {
      process.destroy();
      process.waitFor();
    }
  }
}
