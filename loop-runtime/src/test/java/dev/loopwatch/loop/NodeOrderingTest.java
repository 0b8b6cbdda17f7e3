package dev.loopwatch.loop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs programs whose order of callbacks was recorded on Node. See ordering/README.md. */
class NodeOrderingTest {
  private static final String CASES_PROPERTY = "ordering.cases";

  @TestFactory
  List<DynamicTest> callbacksRunInNodesOrder() throws IOException {
    ObjectMapper json = new ObjectMapper();
    List<DynamicTest> tests = new ArrayList<>();
    try (InputStream in = openCases()) {
      for (JsonNode each : json.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll()) {
        tests.add(DynamicTest.dynamicTest(each.required("name").asText(), () -> check(each)));
      }
    }
    assertThat(tests).as("ordering cases").isNotEmpty();
    return tests;
  }

  private static void check(JsonNode example) {
    List<String> expected = new ArrayList<>();
    example.required("expect").forEach(label -> expected.add(label.asText()));

    List<String> trace =
        Loops.trace((loop, log) -> new Interpreter(loop, log).run(example.required("program")));

    assertThat(trace).as(example.get("name").asText()).containsExactlyElementsOf(expected);
  }

  /**
   * A relative path counts from where Maven was started, or else from the module or the project.
   */
  private static InputStream openCases() throws IOException {
    String file = System.getProperty(CASES_PROPERTY, "");
    if (file.isBlank()) {
      return NodeOrderingTest.class.getResourceAsStream("/ordering/cases.jsonl");
    }
    List<Path> places =
        Stream.of(System.getProperty("launch.directory", ""), "", "..")
            .map(base -> Path.of(base).resolve(file).toAbsolutePath().normalize())
            .distinct()
            .toList();
    return Files.newInputStream(
        places.stream()
            .filter(Files::exists)
            .findFirst()
            .orElseThrow(
                () ->
                    new NoSuchFileException(
                        file, null, CASES_PROPERTY + " not found at " + places)));
  }

  private static final class Interpreter {
    private final EventLoop loop;
    private final List<String> log;
    private final Map<String, Runnable> clears = new HashMap<>();
    private final Map<String, Runnable> unrefs = new HashMap<>();

    Interpreter(EventLoop loop, List<String> log) {
      this.loop = loop;
      this.log = log;
    }

    void run(JsonNode ops) {
      ops.forEach(this::step);
    }

    private void step(JsonNode op) {
      String argument = op.get(1).asText();
      Runnable body = () -> run(op.get(op.size() - 1));
      switch (op.get(0).asText()) {
        case "log" -> log.add(argument);
        case "busy" -> Loops.block(millis(op.get(1)));
        case "nextTick" -> loop.nextTick(body);
        case "queueMicrotask" -> loop.queueMicrotask(body);
        case "promise" -> chain(op.get(1));
        case "setImmediate" -> {
          Immediate immediate = loop.setImmediate(body);
          clears.put(argument, immediate::cancel);
          unrefs.put(argument, immediate::unref);
        }
        case "setTimeout" -> remember(argument, loop.setTimeout(millis(op.get(2)), body));
        case "setInterval" ->
            remember(argument, Loops.repeat(loop, millis(op.get(2)), op.get(3).asInt(), body));
        case "clear" -> clears.getOrDefault(argument, () -> {}).run();
        case "unref" -> unrefs.getOrDefault(argument, () -> {}).run();
        case "io" -> loop.pool().submit(() -> null).onCompletion((result, error) -> body.run());
        case "close" -> loop.keepAlive().close(body);
        default -> throw new IllegalArgumentException("Unknown op " + op);
      }
    }

    private void chain(JsonNode steps) {
      Promise<Void> promise = Promise.resolved(loop, null);
      for (JsonNode step : steps) {
        promise =
            switch (step.get(0).asText()) {
              case "then" -> promise.thenAccept(none -> run(step.get(1)));
              case "thenPromise" ->
                  promise.thenCompose(
                      none -> {
                        run(step.get(1));
                        return Promise.resolved(loop, null);
                      });
              default -> throw new IllegalArgumentException("Unknown step " + step);
            };
      }
    }

    private void remember(String id, Timer timer) {
      clears.put(id, timer::cancel);
      unrefs.put(id, timer::unref);
    }

    private static Duration millis(JsonNode number) {
      return Duration.ofNanos(Math.round(number.asDouble() * 1e6));
    }
  }
}
