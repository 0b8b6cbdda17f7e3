package dev.loopwatch.export.recording;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file of lines that begins with a header, and moves to {@code FILE.1} when it is full.
 *
 * <p>Others may append to the file, or rotate, empty or delete it. So each line is one write in
 * append mode, and before it the path is checked to still be the file that is open. Nothing here
 * waits for another process, except a write to a full pipe, which an interrupt ends.
 */
final class RotatingFile {
  private static final int MAX_LINKS = 40;

  private final Path given;
  private final long maxBytes;
  private final int keep;

  /** Where the given path's links lead, so that rotation moves the file and not a link to it. */
  private Path path;

  private @Nullable FileChannel channel;
  private @Nullable Object fileKey;
  private boolean regular;

  /** The size after our last write. Any other size is someone else's doing. */
  private long size;

  RotatingFile(Path path, long maxBytes, int keep) {
    this.given = path.toAbsolutePath();
    this.path = given;
    this.maxBytes = maxBytes;
    this.keep = keep;
  }

  /** Makes sure that the file exists and holds the header. */
  void prepare(byte[] header) throws IOException {
    append(header, new byte[0]);
  }

  void append(byte[] header, byte[] line) throws IOException {
    try {
      boolean needsHeader = reopenIfReplaced();
      if (regular
          && size > header.length
          && size + (needsHeader ? header.length + 1 : 0) + line.length > maxBytes
          && (needsHeader || line.length > 0)
          && rotate()) {
        needsHeader = reopenIfReplaced();
      }
      if (needsHeader) {
        write(header);
      }
      write(line);
    } catch (IOException failure) {
      close();
      throw failure;
    }
  }

  void close() throws IOException {
    FileChannel closing = channel;
    channel = null;
    if (closing != null) {
      closing.close();
    }
  }

  /** Returns whether what is open now lacks the header. */
  private boolean reopenIfReplaced() throws IOException {
    if (channel != null && !regular) {
      return false;
    }
    BasicFileAttributes now = attributes();
    if (channel == null
        || now == null
        || now.size() < size
        || !Objects.equals(now.fileKey(), fileKey)) {
      close();
      open();
      return true;
    }
    if (now.size() > size) {
      size = now.size();
      endTornLine();
    }
    return false;
  }

  private void open() throws IOException {
    path = given;
    for (int i = 0; i < MAX_LINKS && !isDescriptor() && Files.isSymbolicLink(path); i++) {
      path = path.resolveSibling(Files.readSymbolicLink(path));
    }
    BasicFileAttributes existing = attributes();
    Path directory = path.getParent();
    if (directory != null && !Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    channel = existing != null && existing.isOther() ? openPipe() : openFile();
    BasicFileAttributes opened = Files.readAttributes(path, BasicFileAttributes.class);
    regular = opened.isRegularFile() && !isDescriptor();
    fileKey = opened.fileKey();
    size = opened.size();
    if (regular) {
      endTornLine();
    }
  }

  /** What {@code /dev/stdout} leads to may be a regular file, but is not ours to move. */
  private boolean isDescriptor() {
    return path.startsWith("/proc") || path.startsWith("/dev/fd");
  }

  private FileChannel openFile() throws IOException {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return FileChannel.open(path, CREATE, APPEND);
    }
    return FileChannel.open(
        path,
        Set.of(CREATE, APPEND),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  /**
   * Opening a pipe that has no reader hangs beyond the reach of an interrupt, so we are its reader
   * for that moment. With no other, the write then fails, and is tried again like any that does.
   */
  private FileChannel openPipe() throws IOException {
    if (!Files.isReadable(path)) {
      return FileChannel.open(path, WRITE);
    }
    FileChannel reader = FileChannel.open(path, READ, WRITE);
    try (reader) {
      return FileChannel.open(path, WRITE);
    }
  }

  /** A line cut short by a kill or a full disk must not swallow the next one. */
  private void endTornLine() throws IOException {
    if (size == 0) {
      return;
    }
    ByteBuffer last = ByteBuffer.allocate(1);
    try (FileChannel reader = FileChannel.open(path, READ)) {
      reader.read(last, size - 1);
    } catch (AccessDeniedException | NoSuchFileException unreadable) {
      // Then assume the worst: readers pass over a blank line.
    }
    if (last.get(0) != '\n') {
      write(new byte[] {'\n'});
    }
  }

  /** Returns false if another process is rotating the file, which then takes one more line. */
  private boolean rotate() throws IOException {
    if (!lock()) {
      return false;
    }
    BasicFileAttributes now = attributes();
    if (now != null && Objects.equals(now.fileKey(), fileKey)) {
      int free = 1;
      while (free < keep && Files.exists(numbered(free), NOFOLLOW_LINKS)) {
        free++;
      }
      if (keep == 0) {
        Files.delete(path);
      } else {
        for (int number = free; number > 0; number--) {
          Files.move(numbered(number - 1), numbered(number), REPLACE_EXISTING);
        }
      }
    }
    close();
    return true;
  }

  /** The lock lasts until the channel is closed. */
  private boolean lock() {
    try {
      return Objects.requireNonNull(channel).tryLock(Long.MAX_VALUE - 1, 1, false) != null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    } catch (IOException unsupported) {
      // Some network file systems have no locks, and the bound on disk use holds there too.
      return true;
    }
  }

  private Path numbered(int number) {
    return number == 0 ? path : path.resolveSibling(path.getFileName() + "." + number);
  }

  private @Nullable BasicFileAttributes attributes() throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (NoSuchFileException missing) {
      return null;
    }
  }

  private void write(byte[] bytes) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    while (buffer.hasRemaining()) {
      size += Objects.requireNonNull(channel).write(buffer);
    }
  }
}
