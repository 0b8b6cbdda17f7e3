package dev.loopwatch.core.event;

import java.util.Set;

/** Tells from the name of a class which of its leading packages name whoever wrote it. */
public final class Owner {
  private static final Set<String> TOP_DOMAINS =
      Set.of("com", "org", "net", "edu", "gov", "dev", "info", "biz", "xyz");

  /** Second words that many owners share, as in {@code uk.co.acme} and {@code io.github.ann}. */
  private static final Set<String> SHARED_DOMAINS =
      Set.of("co com org net gov edu ac github gitlab sf apache eclipse google".split(" "));

  private Owner() {}

  /** Returns packages such as {@code com.acme.}; empty for the default package. */
  public static String of(String className) {
    int first = className.indexOf('.') + 1;
    int second = endOfPackage(className, first);
    boolean underDomain =
        second > first && (first == 3 || TOP_DOMAINS.contains(className.substring(0, first - 1)));
    if (!underDomain) {
      return className.substring(0, first);
    }
    boolean shared = SHARED_DOMAINS.contains(className.substring(first, second - 1));
    return className.substring(0, shared ? endOfPackage(className, second) : second);
  }

  /** Returns the index after the next dot, or {@code from} if only the class's own name is left. */
  private static int endOfPackage(String className, int from) {
    return Math.max(from, className.indexOf('.', from) + 1);
  }
}
