package dev.loopwatch.export.recording;

/** A recording can't be read. The message is one sentence for the user. */
public final class RecordingException extends Exception {
  private static final long serialVersionUID = 1;

  public RecordingException(String message) {
    super(message);
  }
}
