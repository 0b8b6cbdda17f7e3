package dev.loopwatch.benchmarks.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loopwatch.benchmarks.runtime.Workloads.Workload;
import dev.loopwatch.loop.EventLoop;
import dev.loopwatch.loop.TcpServer;
import dev.loopwatch.loop.TcpSocket;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Runs node-speed.mjs and then the same workloads on the bundled loop, and prints the ratios. Both
 * get one warm-up and the same number of timed runs, and the JVM has whatever options it was given.
 */
public final class BesideNode {
  private static final int RUNS = 7;
  private static final int BARE_JOBS = 500_000;

  private BesideNode() {}

  /** The one argument is the path of node-speed.mjs, by default as seen from the project's root. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    String script = arguments.length > 0 ? arguments[0] : "benchmarks/node-speed.mjs";
    Process node =
        new ProcessBuilder("node", script, String.valueOf(RUNS))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<String> lines = node.inputReader(UTF_8).lines().toList();
    if (node.waitFor() != 0) {
      throw new IOException("node " + script + " exited with " + node.exitValue());
    }
    lines.forEach(System.out::println);

    System.out.printf(
        "%nloop-runtime on Java %s: the same, and the ratio of the medians%n", Runtime.version());
    for (Workload workload : Workloads.ALL) {
      Rates own = measure(workload);
      double ratio = own.median() / nodeMedian(lines, workload.name());
      System.out.printf(
          Locale.ROOT,
          "%-42s%-42s%6.2fx, goal %.1fx%s%n",
          workload.name(),
          own.format("%,.0f"),
          ratio,
          workload.goal(),
          ratio < workload.goal() ? " MISSED" : "");
    }
    Rates ceiling = poolWorkAlone();
    System.out.printf(
        Locale.ROOT,
        "%-42s%-42s%6.2fx, which no pool can pass%n",
        "the pool's work alone, on every core",
        ceiling.format("%,.0f"),
        ceiling.median() / nodeMedian(lines, "pool round trip, 64 in flight"));
  }

  private static Rates poolWorkAlone() {
    double[] rates = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      long done =
          IntStream.range(0, BARE_JOBS).parallel().filter(i -> Workloads.poolWork()).count();
      rates[run] = done * 1e9 / (System.nanoTime() - start);
    }
    return Rates.of(rates);
  }

  private static double nodeMedian(List<String> lines, String name) {
    String line = lines.stream().filter(each -> each.startsWith(name)).findFirst().orElseThrow();
    return Double.parseDouble(
        line.substring(name.length(), line.lastIndexOf('(')).replace(",", ""));
  }

  private static Rates measure(Workload workload) {
    double[] rates = new double[1 + RUNS];
    EventLoop.create()
        .run(
            loop -> {
              // With no socket the loop would skip the poll that Node pays for in every iteration.
              TcpServer.listen(loop, 0, TcpSocket::close).unref();
              runFrom(0, loop, workload, rates);
            });
    return Rates.of(Arrays.copyOfRange(rates, 1, rates.length));
  }

  private static void runFrom(int run, EventLoop loop, Workload workload, double[] rates) {
    loop.setImmediate(
        () -> {
          long start = System.nanoTime();
          workload
              .body()
              .start(
                  loop,
                  workload.count(),
                  () -> {
                    rates[run] = workload.count() * 1e9 / (System.nanoTime() - start);
                    if (run < RUNS) {
                      runFrom(run + 1, loop, workload, rates);
                    }
                  });
        });
  }
}
