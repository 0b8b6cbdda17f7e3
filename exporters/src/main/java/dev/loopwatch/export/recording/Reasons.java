package dev.loopwatch.export.recording;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Says why a file could not be used. The JDK's own message is often just the file's name. */
public final class Reasons {
  private Reasons() {}

  public static String of(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "Permission denied";
    } else if (failure instanceof NoSuchFileException) {
      return "No such file or directory";
    } else if (failure instanceof FileAlreadyExistsException inTheWay) {
      return inTheWay.getFile() + " is in the way";
    }
    String reason =
        failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
    return reason == null ? failure.getClass().getSimpleName() : reason;
  }
}
