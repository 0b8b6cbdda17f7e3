package dev.loopwatch.agent.live;

import dev.loopwatch.export.Alert;
import dev.loopwatch.export.Event;
import dev.loopwatch.export.Stall;
import dev.loopwatch.export.Summary;
import dev.loopwatch.export.Text;
import dev.loopwatch.export.console.AlertText;
import dev.loopwatch.export.console.StallText;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Prints stalls and alerts as they come, and the figures each second, for a pipe or a file. */
final class PlainView implements View {
  private static final int MAX_ROWS = 10;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneId.systemDefault());

  /** Intervals a second long come a little sooner or later than a second apart. */
  private static final Duration MIN_GAP = Duration.ofMillis(750);

  private final PrintWriter out;
  private Instant printed = Instant.MIN;

  PlainView(PrintWriter out, String title) {
    this.out = out;
    out.println(Text.printable(title));
  }

  @Override
  public Duration window() {
    return Duration.ofSeconds(1);
  }

  @Override
  public void show(Board board, List<Event> events) {
    for (Event event : events) {
      if (event instanceof Stall stall && !stall.muted()) {
        List<String> lines = StallText.full(stall);
        print(board, lines.get(0));
        lines.stream().skip(1).forEach(line -> print(board, "  " + line));
      } else if (event instanceof Alert alert) {
        print(board, AlertText.line(alert));
      }
    }
    // Waits for a look that brings nothing, by when all loops have sent their interval.
    boolean settled = events.isEmpty() || printed.plusSeconds(2).isBefore(board.now());
    if (settled && board.heard().isAfter(printed.plus(MIN_GAP))) {
      List<LoopRow> loops = board.loops().stream().filter(LoopRow::isMeasured).toList();
      print(board, "loop", loops, PlainView::describe);
      print(board, "pool", board.pools(), PlainView::describe);
      printed = loops.isEmpty() && board.pools().isEmpty() ? printed : board.heard();
    }
  }

  @Override
  public boolean awaitQuit(Duration time) {
    LockSupport.parkNanos(time.toNanos());
    // The pipe's reader has gone, as head does.
    return out.checkError();
  }

  @Override
  public void close() {
    out.flush();
  }

  private <T> void print(Board board, String kind, List<T> rows, Function<T, String> describe) {
    rows.stream().limit(MAX_ROWS).forEach(row -> print(board, kind + " " + describe.apply(row)));
    if (rows.size() > MAX_ROWS) {
      print(board, "and " + Cells.count(rows.size() - MAX_ROWS, "more " + kind) + ", no worse");
    }
  }

  private void print(Board board, String line) {
    out.println(TIME.format(board.now()) + " " + Text.printable(line));
  }

  private static String describe(LoopRow row) {
    Summary delay = row.delay();
    return "%s: utilization %s, delay p50 %s, p99 %s, max %s"
        .formatted(
            row.name(),
            Cells.percent(row.utilization()),
            Text.millis(delay.percentileMs(50)),
            Text.millis(delay.percentileMs(99)),
            Text.millis(delay.maxMs()));
  }

  private static String describe(PoolRow row) {
    return "%s: busy %s, queued %s, wait p99 %s, oldest %s"
        .formatted(
            row.latest().pool(),
            row.busy(),
            row.latest().queued(),
            Text.millis(row.waitP99Ms()),
            Text.millis(row.latest().oldestWaitMs()));
  }
}
