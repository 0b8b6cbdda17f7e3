package dev.loopwatch.export.json;

import static dev.loopwatch.export.json.Values.amount;
import static dev.loopwatch.export.json.Values.duration;
import static dev.loopwatch.export.json.Values.flag;
import static dev.loopwatch.export.json.Values.invalid;
import static dev.loopwatch.export.json.Values.required;
import static dev.loopwatch.export.json.Values.requiredAmount;
import static dev.loopwatch.export.json.Values.text;
import static dev.loopwatch.export.json.Values.time;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Blocking;
import dev.loopwatch.core.event.Busy;
import dev.loopwatch.core.event.CallbackPhase;
import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Circumstance;
import dev.loopwatch.core.event.Culprit;
import dev.loopwatch.core.event.Detail;
import dev.loopwatch.core.event.Event;
import dev.loopwatch.core.event.Gap;
import dev.loopwatch.core.event.Idioms;
import dev.loopwatch.core.event.Interval;
import dev.loopwatch.core.event.NoStack;
import dev.loopwatch.core.event.Notice;
import dev.loopwatch.core.event.Part;
import dev.loopwatch.core.event.PausedBy;
import dev.loopwatch.core.event.Pinned;
import dev.loopwatch.core.event.PoolInterval;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.event.Start;
import dev.loopwatch.core.event.Stop;
import dev.loopwatch.core.event.Summary;
import dev.loopwatch.core.event.Unmeasured;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the tree of each type of event. A field without which the event would mislead is required;
 * any other reads as empty when it is missing.
 */
final class EventDecoder {
  private static final Map<String, Cause> CAUSES = byLabel(Cause.values(), Cause::label);
  private static final Map<String, CallbackPhase> PHASES =
      byLabel(CallbackPhase.values(), CallbackPhase::label);
  private static final Map<String, PausedBy> PAUSERS = byLabel(PausedBy.values(), PausedBy::label);
  private static final Map<String, Circumstance> CIRCUMSTANCES =
      byLabel(Circumstance.values(), Circumstance::label);
  private static final Map<String, Pinned> PINS = byLabel(Pinned.values(), Pinned::label);
  private static final Map<String, NoStack> NO_STACKS = byLabel(NoStack.values(), NoStack::label);

  private EventDecoder() {}

  static @Nullable Event decode(JsonNode node) {
    return switch (required(node, "type")) {
      case "start" -> start(node);
      case "interval" -> interval(node);
      case "pool" -> pool(node);
      case "stall" -> stall(node);
      case "waited" -> RequestJson.waited(node);
      case "busy" -> busy(node);
      case "blocking" -> blocking(node);
      case "alert" -> alert(node);
      case "stop" ->
          new Stop(time(node, "time"), node.path("dropped").asLong(), node.path("errors").asLong());
      case "notice" ->
          node.path("unmeasured").isArray()
              ? unmeasured(node)
              : new Notice(node.path("message").asText(""));
      default -> null;
    };
  }

  private static Unmeasured unmeasured(JsonNode node) {
    List<Gap> gaps = new ArrayList<>();
    for (JsonNode gap : node.path("unmeasured")) {
      gaps.add(
          new Gap(
              gap.path("kind").asText(""),
              required(gap, "name"),
              Math.max(0, gap.path("threads").asInt()),
              text(gap, "reason")));
    }
    return new Unmeasured(gaps, node.path("more").asBoolean());
  }

  private static Start start(JsonNode node) {
    Map<String, String> options = new LinkedHashMap<>();
    node.path("options")
        .properties()
        .forEach(option -> options.put(option.getKey(), option.getValue().asText("")));
    return new Start(
        time(node, "time"),
        node.path("host").asText(""),
        node.path("pid").asLong(),
        node.path("service").asText(""),
        node.path("jvm").asText(""),
        node.path("version").asText(""),
        options);
  }

  private static Interval interval(JsonNode node) {
    Map<CallbackPhase, Summary> callbacks = new EnumMap<>(CallbackPhase.class);
    for (Map.Entry<String, JsonNode> entry : node.path("callbacks").properties()) {
      CallbackPhase phase = PHASES.get(entry.getKey());
      if (phase != null) {
        callbacks.put(phase, summary(entry.getValue()));
      }
    }
    if (!node.path("delay").isObject()) {
      throw invalid("delay");
    }
    return new Interval(
        time(node, "start"),
        duration(node),
        required(node, "loop"),
        node.path("framework").asText(""),
        summary(node.path("delay")),
        callbacks,
        Math.min(1, amount(node, "utilization")),
        node.path("tickDepth").asLong(),
        RequestJson.counts(node.path("requests")));
  }

  private static PoolInterval pool(JsonNode node) {
    Map<String, PoolInterval.Kind> kinds = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : node.path("kinds").properties()) {
      JsonNode kind = entry.getValue();
      kinds.put(
          entry.getKey(),
          new PoolInterval.Kind(
              summary(kind.path("wait")), summary(kind.path("run")), kind.path("busy").asInt()));
    }
    return new PoolInterval(
        time(node, "start"),
        duration(node),
        required(node, "pool"),
        summary(node.path("wait")),
        summary(node.path("run")),
        amount(node, "oldestWaitMs"),
        node.path("queued").asLong(),
        node.path("busy").asInt(),
        node.path("size").asInt(),
        kinds,
        node.path("maxQueued").asLong(),
        node.path("maxBusy").asInt());
  }

  private static List<Stall.Stack> stacks(JsonNode node) {
    List<Stall.Stack> stacks = new ArrayList<>();
    for (JsonNode stack : node.path("stacks")) {
      stacks.add(
          new Stall.Stack(
              amount(stack, "weightMs"),
              cause(stack),
              texts(stack.path("frames")),
              text(stack, "route"),
              text(stack, "method")));
    }
    return stacks;
  }

  private static Busy busy(JsonNode node) {
    return new Busy(
        time(node, "start"),
        duration(node),
        required(node, "loop"),
        node.path("framework").asText(""),
        Math.min(1, amount(node, "utilization")),
        (long) amount(node, "callbacks"),
        node.path("muted").asBoolean(),
        parts(node),
        idioms(node.path("idioms")),
        stacks(node));
  }

  private static Stall stall(JsonNode node) {
    return new Stall(
        required(node, "id"),
        time(node, "start"),
        duration(node),
        node.hasNonNull("maxDelayMs") ? amount(node, "maxDelayMs") : null,
        node.path("ongoing").asBoolean(),
        node.path("muted").asBoolean(),
        text(node, "loop"),
        text(node, "framework"),
        PHASES.get(node.path("phase").asText()),
        text(node, "callback"),
        cause(node),
        culprit(node.path("culprit")),
        detail(node.path("detail")),
        node.hasNonNull("cpuMs") ? amount(node, "cpuMs") : null,
        amount(node, "gcMs"),
        parts(node),
        idioms(node.path("idioms")),
        stacks(node));
  }

  private static List<Part> parts(JsonNode stall) {
    JsonNode parts = stall.path("parts");
    if (parts.isEmpty()) {
      return List.of(
          Part.whole(
              duration(stall),
              cause(stall),
              culprit(stall.path("culprit")),
              detail(stall.path("detail")),
              stall.path("muted").asBoolean()));
    }
    return parts
        .valueStream()
        .map(EventDecoder::part)
        .sorted(Comparator.comparingDouble(Part::ms).reversed())
        .toList();
  }

  private static Part part(JsonNode node) {
    return new Part(
        requiredAmount(node, "ms"),
        cause(node),
        culprit(node.path("culprit")),
        text(node, "call"),
        node.path("library").asBoolean(),
        node.path("muted").asBoolean(),
        Math.max(0, node.path("samples").asInt()),
        text(node, "pattern"),
        CIRCUMSTANCES.get(node.path("circumstance").asText()),
        PAUSERS.get(node.path("pausedBy").asText()),
        node.path("echo").asBoolean(),
        RequestJson.request(node.path("request")));
  }

  private static Blocking blocking(JsonNode node) {
    return new Blocking(
        time(node, "start"),
        duration(node),
        required(node, "loop"),
        node.path("framework").asText(""),
        cause(node),
        culprit(node.path("culprit")),
        text(node, "call"),
        node.path("library").asBoolean(),
        // The line itself tells of a call, whatever it counts.
        Math.max(1, (long) amount(node, "count")),
        amount(node, "totalMs"),
        amount(node, "maxMs"),
        node.path("muted").asBoolean(),
        idioms(node.path("idioms")),
        texts(node.path("frames")),
        RequestJson.request(node.path("request")));
  }

  private static Idioms idioms(JsonNode node) {
    return new Idioms(
        Objects.requireNonNullElse(text(node, "worker"), Idioms.GENERAL.worker()),
        Objects.requireNonNullElse(text(node, "yielding"), Idioms.GENERAL.yielding()));
  }

  private static Alert alert(JsonNode node) {
    return new Alert(
        time(node, "time"),
        required(node, "rule"),
        !required(node, "state").equals("resolved"),
        node.path("subject").asText(""),
        amount(node, "value"),
        amount(node, "limit"),
        node.path("unit").asText(""),
        node.path("message").asText(""),
        node.hasNonNull("cause") ? cause(node) : null,
        culprit(node.path("culprit")),
        RequestJson.request(node.path("request")));
  }

  private static @Nullable Culprit culprit(JsonNode node) {
    String className = text(node, "class");
    return className == null
        ? null
        : new Culprit(
            className,
            node.path("method").asText(""),
            text(node, "file"),
            node.path("line").asInt());
  }

  private static Detail detail(JsonNode node) {
    if (node.isEmpty()) {
      return Detail.NONE;
    }
    return new Detail(
        text(node, "call"),
        flag(node, "library"),
        text(node, "pattern"),
        node.hasNonNull("inputLength") ? node.path("inputLength").asInt() : null,
        flag(node, "backtracking"),
        text(node, "lockOwner"),
        node.hasNonNull("ownerStack") ? texts(node.path("ownerStack")) : null,
        flag(node, "deadlock"),
        node.hasNonNull("depth") ? node.path("depth").asLong() : null,
        text(node, "queue"),
        node.hasNonNull("callbacks") ? node.path("callbacks").asLong() : null,
        flag(node, "unfinished"),
        PAUSERS.get(node.path("pausedBy").asText()),
        node.hasNonNull("ownerWaitsFor") ? texts(node.path("ownerWaitsFor")) : null,
        CIRCUMSTANCES.get(node.path("circumstance").asText()),
        NO_STACKS.get(node.path("noStack").asText()),
        PINS.get(node.path("pinned").asText()));
  }

  private static Summary summary(JsonNode node) {
    Summary summary =
        node.path("count").asLong() == 0 && node.path("histogram").asText("").isEmpty()
            ? Summary.EMPTY
            : HistogramText.decode(required(node, "histogram"));
    return node.hasNonNull("maxMs")
        ? summary.withMaxMicros(Math.round(amount(node, "maxMs") * 1000))
        : summary;
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static Cause cause(JsonNode node) {
    return CAUSES.getOrDefault(node.path("cause").asText(), Cause.UNKNOWN);
  }

  private static <T> Map<String, T> byLabel(T[] values, Function<T, String> label) {
    return Arrays.stream(values).collect(Collectors.toMap(label, value -> value));
  }
}
