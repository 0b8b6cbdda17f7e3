package dev.loopwatch.demo;

import dev.loopwatch.demo.http.Server;
import dev.loopwatch.demo.scenario.Scenario;
import dev.loopwatch.demo.scenario.Service;
import dev.loopwatch.demo.scenario.Traffic;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The entry point of demo-apps.jar. */
@Command(
    name = "java -jar demo-apps.jar",
    description = "Serves HTTP on loopback with one classic fault, and puts load on it.",
    footerHeading = "%nScenarios:%n")
public final class Demo implements Callable<Integer> {
  private static final int DEFAULT_SECONDS = 5;
  private static final int SETTLE_MILLIS = 400;
  private static final int MAX_SECONDS = 86_400;

  @Parameters(paramLabel = "SCENARIO", description = "One of those below.")
  Scenario scenario = Scenario.HEALTHY;

  @Option(names = "--fixed", description = "Do the same work the right way.")
  boolean fixed;

  @Option(names = "--serve", description = "Keep serving, with no load.")
  boolean serve;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long the load lasts (default: " + DEFAULT_SECONDS + "), or the serving.")
  @Nullable Integer seconds;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Demo() {}

  public static void main(String[] arguments) {
    // From Java 24 on, Netty's use of Unsafe prints warnings among the agent's findings.
    System.setProperty("io.netty.noUnsafe", "true");
    CommandLine command =
        new CommandLine(new Demo())
            .registerConverter(Scenario.class, Demo::scenario)
            .registerConverter(Integer.class, Demo::seconds)
            .setExecutionExceptionHandler(
                (failure, failed, parsed) -> {
                  failed.getErr().println("The demo failed: " + failure);
                  return 1;
                });
    command
        .getCommandSpec()
        .usageMessage()
        .footer(
            Arrays.stream(Scenario.values())
                .map(scenario -> "  %-19s %s".formatted(scenario.label(), scenario.story(false)))
                .toArray(String[]::new));
    System.exit(command.execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    System.out.printf(
        "%s%s: %s%n", scenario.label(), fixed ? " --fixed" : "", scenario.story(fixed));
    WarmUp.offTheLoop();
    Service service = scenario.create(fixed);
    // Left to the first young collection, all that the start-up kept would be a pause of its own.
    System.gc();
    try (Server server = service.start()) {
      Client client = new Client(server.url(), service.traffic());
      // The first request runs cold code, so it waits until the start-up has left it a core.
      TimeUnit.MILLISECONDS.sleep(SETTLE_MILLIS);
      client.rehearse();
      System.out.printf("Listening on %s, pid %d%n", server.url(), ProcessHandle.current().pid());
      if (serve) {
        serve(server, service);
        return 0;
      }
      boolean allAnswered =
          client.drive(Duration.ofSeconds(seconds == null ? DEFAULT_SECONDS : seconds));
      return allAnswered ? 0 : 1;
    }
  }

  private void serve(Server server, Service service) throws InterruptedException {
    for (Traffic traffic : service.traffic()) {
      System.out.println("  " + traffic.curl(server.url()));
    }
    TimeUnit.SECONDS.sleep(seconds == null ? Long.MAX_VALUE : seconds);
  }

  private static Scenario scenario(String label) {
    return Arrays.stream(Scenario.values())
        .filter(scenario -> scenario.label().equalsIgnoreCase(label))
        .findFirst()
        .orElseThrow(() -> new TypeConversionException("there is no scenario '" + label + "'"));
  }

  private static Integer seconds(String text) {
    int seconds = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (seconds < 1 || seconds > MAX_SECONDS) {
      throw new TypeConversionException(
          "'" + text + "' is not a whole number from 1 to " + MAX_SECONDS);
    }
    return seconds;
  }
}
