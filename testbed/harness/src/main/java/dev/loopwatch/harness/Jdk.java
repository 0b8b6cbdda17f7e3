package dev.loopwatch.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** The JDKs that a test can fork. */
public enum Jdk {
  /** The one that runs the tests. */
  CURRENT,
  /**
   * The one that {@code -Djdk25.home} or {@code JDK25_HOME} names. Without it a test is skipped.
   */
  JDK_25;

  /** Returns one of this JDK's programs, such as {@code java} or {@code jcmd}. */
  public Path tool(String name) {
    Path tool = home().resolve("bin").resolve(name);
    if (!Files.isExecutable(tool)) {
      throw new IllegalStateException(this + " has no " + tool);
    }
    return tool;
  }

  /** Returns the feature release, such as 17. */
  public int feature() {
    return this == CURRENT ? Runtime.version().feature() : 25;
  }

  /** Returns the JDK's directory. */
  public Path home() {
    if (feature() == Runtime.version().feature()) {
      return Path.of(System.getProperty("java.home"));
    }
    String home = System.getProperty("jdk25.home", System.getenv("JDK25_HOME"));
    if (home == null || home.isBlank()) {
      throw Programs.skip("no JDK 25: set JDK25_HOME or -Djdk25.home to one");
    }
    return Path.of(home);
  }
}
