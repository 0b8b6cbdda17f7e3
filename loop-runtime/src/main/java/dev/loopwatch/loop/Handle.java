package dev.loopwatch.loop;

/** Something that stays open, and keeps its loop alive, until it is closed. */
public interface Handle {
  /** Makes this handle keep the loop alive while it is open, as it does at first. */
  void ref();

  /** Lets the loop end while this handle is open. Until then it works as before. */
  void unref();

  /** Returns false after {@link #unref}. */
  boolean hasRef();

  /** Returns true until the handle is closed. */
  boolean isOpen();

  /** Closes this handle at once. Closing it again does nothing. */
  void close();

  /** Closes this handle at once, and runs {@code callback} in the close phase. */
  void close(Runnable callback);
}
