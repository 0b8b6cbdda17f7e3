package dev.loopwatch.benchmarks.cost;

import dev.loopwatch.harness.RunningServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.runner.RunnerException;

/**
 * CPU per request at saturation. The servers of a round live side by side and take the load in
 * short slices by turns, which cancels the machine's drift. What remains is that each JVM compiles
 * differently, so every round starts new ones, and the interval is over rounds.
 */
final class RequestCost {
  private static final int ROUNDS = Integer.getInteger("rounds", 6);
  private static final int WARM_UP_MILLIS = 6000;
  private static final int SLICES = 15;
  private static final int SLICE_MILLIS = 100;
  private static final int CONNECTIONS = 64;

  /** One server in one round. */
  private static final class Runner {
    final Setup setup;
    final RunningServer server;
    final Proc process;
    long requests;
    long cpuNanos;
    long agentNanos;

    Runner(Setup setup) {
      this.setup = setup;
      this.server =
          RunningServer.start(setup.fork().flags("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch"));
      this.process = new Proc(server.pid());
    }

    void slice(Client client) throws IOException {
      long agentBefore = process.cpuNanos("loopwatch-");
      long before = process.cpuNanos("");
      requests += client.load(SLICE_MILLIS);
      cpuNanos += process.cpuNanos("") - before;
      agentNanos += process.cpuNanos("loopwatch-") - agentBefore;
    }
  }

  private RequestCost() {}

  static void run() throws IOException, RunnerException {
    Table perRequest = new Table();
    List<Double> agentThreads = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (Runner runner : round(new Random(round))) {
        perRequest.add(runner.setup, (double) runner.cpuNanos / runner.requests);
        if (runner.setup == Setup.LOOPWATCH) {
          agentThreads.add((double) runner.agentNanos / runner.requests);
        }
      }
    }
    perRequest.print("CPU per request", "ns", true);

    double request = Estimate.of(perRequest.of(Setup.NETTY)).mean();
    double hooks = CallbackCost.iterationNanos();
    double threads = Estimate.of(agentThreads).mean();
    System.out.printf(
        "cross-check: one callback and at most one poll a request, %.0f ns, and the agent's threads, %.0f ns, make at most %.1f%%%n",
        hooks, threads, (hooks + threads) * 100 / request);
  }

  private static List<Runner> round(Random random) throws IOException {
    List<Runner> runners = new ArrayList<>();
    List<Client> clients = new ArrayList<>();
    try {
      List<Integer> order = new ArrayList<>();
      for (Setup setup : Setup.values()) {
        order.add(runners.size());
        Runner runner = new Runner(setup);
        runners.add(runner);
        Client client = new Client(runner.server.uri(), CONNECTIONS);
        clients.add(client);
        client.load(WARM_UP_MILLIS);
      }
      for (int slice = 0; slice < SLICES; slice++) {
        Collections.shuffle(order, random);
        for (int index : order) {
          runners.get(index).slice(clients.get(index));
        }
      }
      return runners;
    } finally {
      runners.forEach(runner -> runner.server.close());
      for (Client client : clients) {
        client.close();
      }
    }
  }
}
