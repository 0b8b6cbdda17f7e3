package dev.loopwatch.benchmarks.scorecard;

import com.example.faults.Expected;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One run of one scenario.
 *
 * @param millis how long the stall should be; 0 for one that never ends
 */
record Trial(String name, Expected expected, long millis, Instant start, Instant end) {

  /** Judges the longest of the stalls that began during this trial. */
  Result judge(List<JsonNode> recorded) {
    List<JsonNode> stalls = recorded.stream().filter(this::began).toList();
    Map<Check, Boolean> checks = new EnumMap<>(Check.class);
    if (expected.cause() == null) {
      checks.put(Check.QUIET, stalls.isEmpty());
      return new Result(this, checks, stalls);
    }
    JsonNode stall =
        stalls.stream()
            .max(Comparator.comparingDouble(Trial::duration))
            .orElse(MissingNode.getInstance());
    boolean found = !stalls.isEmpty();
    checks.put(Check.DETECTED, found);
    checks.put(Check.CAUSE, stall.path("cause").asText().equals(expected.cause()));
    checks.put(
        Check.LINE,
        found && location(stall).equals(expected.file() == null ? "" : expected.location()));
    if (millis > 0) {
      checks.put(Check.DURATION, Math.abs(duration(stall) - millis) <= 0.15 * millis);
    }
    if (!expected.detail().isEmpty()) {
      checks.put(Check.DETAIL, expected.detail().entrySet().stream().allMatch(e -> has(stall, e)));
    }
    checks.put(Check.ONE_RECORD, stalls.size() == 1);
    return new Result(this, checks, stalls);
  }

  private boolean began(JsonNode stall) {
    Instant time = Instant.parse(stall.path("start").asText());
    return !time.isBefore(start) && time.isBefore(end);
  }

  private static boolean has(JsonNode stall, Map.Entry<String, String> field) {
    JsonNode value = stall.path("detail").path(field.getKey());
    return value.isArray()
        ? value.toString().contains(field.getValue())
        : value.asText().equals(field.getValue());
  }

  private static double duration(JsonNode stall) {
    return stall.path("durationMs").asDouble();
  }

  private static String location(JsonNode stall) {
    JsonNode culprit = stall.path("culprit");
    return culprit.isObject() ? culprit.path("file").asText() + ":" + culprit.path("line") : "";
  }

  /** The checks that apply to a trial, each with whether it held. */
  record Result(Trial trial, Map<Check, Boolean> checks, List<JsonNode> stalls) {
    List<Check> missed() {
      return checks.keySet().stream().filter(check -> !checks.getOrDefault(check, true)).toList();
    }

    @Override
    public String toString() {
      String got =
          stalls.stream()
              .map(
                  stall ->
                      "%s %s %.0f ms"
                          .formatted(
                              stall.path("cause").asText(), location(stall), duration(stall)))
              .collect(Collectors.joining("; ", "[", "]"));
      return "%s missed %s: wanted %s %s %d ms, got %s"
          .formatted(
              trial.name,
              missed(),
              trial.expected.cause(),
              trial.expected.location(),
              trial.millis,
              got);
    }
  }
}
