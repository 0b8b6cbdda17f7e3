package com.example.faults;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Faults that keep the loop on a core. */
final class Computing {
  private static final Pattern WORDS = Pattern.compile("^(\\w+\\s?){1,50}$");
  private static final byte[] BLOCK = new byte[1 << 18];

  static final List<Fault> FAULTS =
      List.of(
          Fault.of("cpu", "cpu", (millis, loop) -> hash(Deadline.in(millis))),
          Fault.of("regex", "regex", (millis, loop) -> backtrack(Deadline.in(millis)))
              .with(
                  Map.of("pattern", WORDS.pattern(), "inputLength", "41", "backtracking", "true")));

  private Computing() {}

  private static void hash(Deadline end) throws NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    while (end.ahead()) {
      digest.update(BLOCK); // blame: cpu
    }
  }

  /** The match would take hours, and is ended by taking its input away. */
  private static boolean backtrack(Deadline end) {
    StringBuilder input = new StringBuilder("a".repeat(40) + "!");
    Matcher matcher = WORDS.matcher(input);
    end.then(() -> input.setLength(0));
    try {
      return matcher.matches(); // blame: regex
    } catch (IndexOutOfBoundsException inputGone) {
      return false;
    }
  }
}
