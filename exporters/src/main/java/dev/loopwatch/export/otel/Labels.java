package dev.loopwatch.export.otel;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns names that the application chose into a bounded set of attribute values. */
final class Labels {
  static final String OVERFLOW = "other";
  static final int MAX_LENGTH = 128;

  /** Half a surrogate pair has no UTF-8, and Prometheus's formats can't escape these controls. */
  private static final Pattern UNWRITABLE = Pattern.compile("[\\p{Cc}\\p{Cs}&&[^\\n\\t]]");

  private final Set<String> admitted = new HashSet<>();
  private final int limit;

  Labels(int limit) {
    this.limit = limit;
  }

  /** Returns the value for {@code name}: its own if it is among the first, else the shared one. */
  String of(String name) {
    if (admitted.contains(name)) {
      return name;
    }
    String cut =
        name.isEmpty() ? "unnamed" : name.substring(0, Math.min(name.length(), MAX_LENGTH));
    String label = UNWRITABLE.matcher(cut).replaceAll("\uFFFD");
    if (admitted.size() < limit) {
      admitted.add(label);
    }
    return admitted.contains(label) ? label : OVERFLOW;
  }
}
