package dev.loopwatch.export.report;

import dev.loopwatch.export.Culprit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Tells the application's frames, from the {@code app} option and from where its culprits are. */
final class AppPackages {
  /** Under these, and under names such as {@code uk.co}, it takes a third part to name an owner. */
  private static final Set<String> SHARED =
      Set.of(
          "com.github",
          "com.google",
          "dev.loopwatch",
          "io.github",
          "io.grpc",
          "io.netty",
          "io.undertow",
          "io.vertx",
          "org.apache",
          "org.eclipse",
          "org.springframework");

  private final Set<String> prefixes = new HashSet<>();
  private final Set<String> owners = new HashSet<>();

  AppPackages(Report report) {
    for (Run run : report.runs()) {
      Arrays.stream(run.app().split("[+, *]+"))
          .filter(app -> !app.isEmpty())
          .forEach(prefixes::add);
    }
    for (CulpritRow row : report.culprits()) {
      Culprit culprit = row.worst().culprit();
      if (culprit != null
          && !Boolean.TRUE.equals(row.worst().detail().library())
          && !contains(culprit.frame())) {
        owners.add(owner(culprit.className()));
      }
    }
  }

  /** Takes a frame that has no loader or module before it. */
  boolean contains(String frame) {
    int arguments = frame.indexOf('(');
    int method = frame.lastIndexOf('.', arguments);
    return prefixes.stream().anyMatch(frame::startsWith)
        || (method > 0 && owners.contains(owner(frame.substring(0, method))));
  }

  /** Returns the leading packages of a class: {@code com.acme} for {@code com.acme.web.Signup}. */
  private static String owner(String className) {
    String[] parts = className.split("\\.", -1);
    // A longer first part is no top-level domain, and names the owner by itself.
    int length = parts[0].length() > 3 ? 1 : 2;
    if (parts.length > 3
        && (SHARED.contains(parts[0] + "." + parts[1])
            || (parts[0].length() == 2 && parts[1].matches("co|com|org|ac|gov|edu|net")))) {
      length = 3;
    }
    return String.join(".", Arrays.copyOf(parts, Math.min(length, parts.length - 1)));
  }
}
