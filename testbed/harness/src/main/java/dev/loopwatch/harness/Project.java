package dev.loopwatch.harness;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files of this source tree, and what the build has made of them. */
public final class Project {
  private Project() {}

  /** Returns the directory of the root pom: {@code project.root}, else the one we were built in. */
  public static Path root() {
    String given = System.getProperty("project.root");
    if (given != null) {
      return Path.of(given);
    }
    for (Path path = locationOf(Project.class); path != null; path = path.getParent()) {
      if (Files.isDirectory(path.resolve(".mvn"))) {
        return path;
      }
    }
    throw new IllegalStateException("Set -Dproject.root to the directory of the root pom.");
  }

  /** Returns agent/target/loopwatch.jar. */
  public static Path agentJar() {
    return built("agent/target/loopwatch.jar");
  }

  /** Returns a product of the build, given relative to the root. It fails if that is missing. */
  public static Path built(String path) {
    Path file = root().resolve(path);
    if (!Files.exists(file)) {
      throw new IllegalStateException(
          file + " is missing. Build it: mvn -Pwide package -DskipTests");
    }
    return file;
  }

  /** Returns the jar or directory that {@code type} was loaded from. */
  public static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
