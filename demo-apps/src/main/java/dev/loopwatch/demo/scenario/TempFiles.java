package dev.loopwatch.demo.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that are gone when the demo is. */
final class TempFiles {
  private TempFiles() {}

  static Path create() throws IOException {
    Path file = Files.createTempFile("loopwatch-demo-", ".txt");
    file.toFile().deleteOnExit();
    return file;
  }

  static Path holding(String text) throws IOException {
    return Files.writeString(create(), text);
  }
}
