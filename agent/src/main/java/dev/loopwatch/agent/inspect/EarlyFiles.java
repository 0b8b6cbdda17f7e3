package dev.loopwatch.agent.inspect;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * Reads files before the application's {@code main} has run. The first file channel, which {@code
 * Files} would open, makes the JDK read {@code java.net.preferIPv4Stack} once and for all, and
 * {@code main} may be about to set it.
 */
public final class EarlyFiles {
  private EarlyFiles() {}

  public static String read(File file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
