package com.example.faults;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Faults inside {@code java.util.regex}. */
final class Matching {
  private static final Pattern WORDS = Pattern.compile("^(\\w+\\s?){1,50}$");
  private static final Pattern DEEP = Pattern.compile("^(a|b)*(\\w+\\s?){1,50}$");
  private static final Pattern TRAILING_SPACE = Pattern.compile("\\s+$");
  private static final Pattern ADDRESS = Pattern.compile("[a-z.]+@[a-z]+\\.example");

  static final List<Fault> FAULTS =
      List.of(
          runaway("regex", WORDS, "a".repeat(40) + "!").warmed(),
          runaway("regex-deep", DEEP, "a".repeat(400) + "!"),
          runaway("regex-quadratic", TRAILING_SPACE, " ".repeat(200_000) + "x"),
          Fault.of("regex-many", "regex", (millis, loop) -> matchMany(Deadline.in(millis)))
              .with(Map.of("pattern", ADDRESS.pattern(), "backtracking", "false")));

  private Matching() {}

  private static Fault runaway(String name, Pattern pattern, String input) {
    return Fault.of(name, "regex", (millis, loop) -> backtrack(pattern, input, Deadline.in(millis)))
        .with(
            Map.of(
                "pattern", pattern.pattern(),
                "inputLength", String.valueOf(input.length()),
                "backtracking", "true"));
  }

  /** The search would take minutes or years, and is ended by taking its input away. */
  private static boolean backtrack(Pattern pattern, String text, Deadline end) {
    StringBuilder input = new StringBuilder(text);
    Matcher matcher = pattern.matcher(input);
    end.then(() -> input.setLength(0));
    try {
      return matcher.find(); // blame: regex regex-deep regex-quadratic
    } catch (IndexOutOfBoundsException inputGone) {
      return false;
    }
  }

  private static int matchMany(Deadline end) {
    String line = "write to somebody at the shop, such as ann.lee@shop.example, for tea";
    int found = 0;
    while (end.ahead()) {
      found += ADDRESS.matcher(line).find() ? 1 : 0; // blame: regex-many
    }
    return found;
  }
}
