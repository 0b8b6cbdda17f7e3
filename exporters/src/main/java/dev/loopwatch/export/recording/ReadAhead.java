package dev.loopwatch.export.recording;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a stream in their order, parsed a little ahead on other threads. Parsing is most of
 * the work of a report.
 */
final class ReadAhead {
  private static final int BATCH_BYTES = 1 << 17;

  /** A longer line than this is parsed with none after it, which bounds the memory. */
  static final int MAX_BYTES_AHEAD = 8 * BATCH_BYTES;

  /** What a line takes beside its bytes, once it is parsed. */
  private static final int LINE_BYTES = 512;

  private record Batch(ForkJoinTask<List<ParsedLine>> lines, int bytes) {}

  private final LineSplitter splitter;
  private final ForkJoinPool parsers;
  private final Queue<Batch> ahead = new ArrayDeque<>();
  private Iterator<ParsedLine> inHand = Collections.emptyIterator();
  private int bytesAhead;
  private boolean ended;
  private @Nullable IOException failure;

  ReadAhead(InputStream in, ForkJoinPool parsers) {
    this.splitter = new LineSplitter(in, RecordingExporter.MAX_LINE_BYTES);
    this.parsers = parsers;
  }

  /** Returns null at the end. A failure to read is thrown only after the lines before it. */
  @Nullable ParsedLine next() throws IOException {
    while (!inHand.hasNext()) {
      while (!ended && bytesAhead < MAX_BYTES_AHEAD) {
        readBatch();
      }
      Batch batch = ahead.poll();
      if (batch == null && failure != null) {
        throw failure;
      } else if (batch == null) {
        return null;
      }
      bytesAhead -= batch.bytes();
      inHand = batch.lines().join().iterator();
    }
    return inHand.next();
  }

  private void readBatch() {
    List<byte[]> lines = new ArrayList<>();
    int bytes = 0;
    try {
      while (!ended && bytes < BATCH_BYTES) {
        byte[] line = splitter.next();
        ended = line == null;
        if (line != null) {
          lines.add(line);
          bytes += LINE_BYTES + line.length;
        }
      }
    } catch (IOException cut) {
      failure = cut;
      ended = true;
    }
    ahead.add(
        new Batch(parsers.submit(() -> lines.stream().map(ParsedLine::parse).toList()), bytes));
    bytesAhead += bytes;
  }
}
