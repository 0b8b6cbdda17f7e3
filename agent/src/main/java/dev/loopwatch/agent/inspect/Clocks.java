package dev.loopwatch.agent.inspect;

import dev.loopwatch.core.guard.SmallFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Where time went. Every figure is in nanoseconds, only ever grows, is {@link #UNKNOWN} where the
 * platform doesn't give it, and is read without a safepoint. Any thread may read them.
 *
 * <p>Making the first one takes tens of milliseconds, so the application's threads should not.
 */
public final class Clocks {
  public static final long UNKNOWN = -1;

  /** Holds all of a task's schedstat, and its stat to well past the name. */
  private static final int TASK_FIELDS_BYTES = 128;

  private final @Nullable Management management = Management.ifPresent();

  /** Returns the kernel's number for the calling thread, or 0 if unknown. */
  public static int currentTid() {
    if (VirtualThreads.isVirtual(Thread.currentThread())) {
      // The number would be that of a carrier which it is about to leave.
      return 0;
    }
    try {
      Path task = Files.readSymbolicLink(Path.of("/proc/thread-self"));
      return Integer.parseInt(task.getFileName().toString());
    } catch (IOException | RuntimeException notLinux) {
      return 0;
    }
  }

  /** Returns the time that a living thread has spent on a core. */
  public long cpu(Thread thread) {
    return management == null ? UNKNOWN : management.cpuNanos(id(thread));
  }

  /** Returns the time that a thread has waited for a core. A wait counts once it is over. */
  public long runQueue(int tid) {
    if (tid == 0) {
      return UNKNOWN;
    }
    try {
      return runQueue(ofTask(tid, "schedstat"));
    } catch (IOException endedOrNotKept) {
      return UNKNOWN;
    }
  }

  /** Is {@link #cpu} for the kernel's number of a thread. */
  long cpuOfTask(int tid) {
    try {
      return Long.parseLong(ofTask(tid, "schedstat").split(" ", 2)[0]);
    } catch (IOException | NumberFormatException endedOrNotKept) {
      return UNKNOWN;
    }
  }

  /** Tells whether a thread is on a core, or waits for one. */
  public boolean wantsCore(int tid) {
    try {
      // The state follows the name, which is in parentheses and may hold any.
      String stat = ofTask(tid, "stat");
      return stat.startsWith(") R", stat.lastIndexOf(')'));
    } catch (IOException ended) {
      return false;
    }
  }

  private static String ofTask(int tid, String file) throws IOException {
    return SmallFiles.startOf(new File("/proc/self/task/" + tid + "/" + file), TASK_FIELDS_BYTES);
  }

  /** The fields are time run, time queued and turns had. A kernel that keeps none prints zeros. */
  static long runQueue(String schedstat) {
    String[] fields = schedstat.strip().split(" ", -1);
    return fields.length < 3 || fields[2].equals("0") ? UNKNOWN : Long.parseLong(fields[1]);
  }

  /** Returns the time for which collectors have stopped the process, in whole milliseconds. */
  public long gcPauses() {
    return management == null ? UNKNOWN : TimeUnit.MILLISECONDS.toNanos(management.gcPauseMillis());
  }

  /** Returns how many classes have ever been loaded: the one figure here that is no time. */
  public long classesLoaded() {
    return management == null ? UNKNOWN : management.classesLoaded();
  }

  @SuppressWarnings("deprecation") // Java 17 has no threadId().
  static long id(Thread thread) {
    return thread.getId();
  }
}
