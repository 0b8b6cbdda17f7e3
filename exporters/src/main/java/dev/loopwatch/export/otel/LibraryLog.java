package dev.loopwatch.export.otel;

import java.util.function.Supplier;

/**
 * Stands in for {@code java.util.logging}'s logger in every library inside loopwatch.jar: the
 * agent's build rewrites their references to it. It is public for their sake alone.
 *
 * <p>The real logger would choose the application's log manager before the application can, and
 * write to its handlers. This one writes nothing, since the libraries' messages quote endpoints and
 * receivers' answers, secrets included. {@link Channel} reports failed exports in its own words.
 */
public final class LibraryLog {
  private static final LibraryLog SILENT = new LibraryLog();

  private LibraryLog() {}

  public static LibraryLog getLogger(String name) {
    return SILENT;
  }

  public boolean isLoggable(LibraryLevel level) {
    return false;
  }

  public void log(LibraryLevel level, String message) {}

  public void log(LibraryLevel level, String message, Object parameter) {}

  public void log(LibraryLevel level, String message, Object[] parameters) {}

  public void log(LibraryLevel level, String message, Throwable failure) {}

  public void log(LibraryLevel level, Supplier<String> message) {}

  public void fine(String message) {}

  public void info(String message) {}

  public void warning(String message) {}
}
