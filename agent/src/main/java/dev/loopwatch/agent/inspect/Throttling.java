package dev.loopwatch.agent.inspect;

import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.guard.SmallFiles;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads how long CPU limits have held this process back, under cgroup v1 or v2. The kernel counts
 * that in the group that has the limit, which may be any above the process's own.
 */
public final class Throttling {
  private final List<Path> statFiles;

  private Throttling(List<Path> statFiles) {
    this.statFiles = statFiles;
  }

  /** Finds the process's groups in the file system under {@code root}. */
  public static Throttling find(Path root) {
    List<Path> files = new ArrayList<>();
    List<String> mounts = lines(root.resolve("proc/self/mountinfo"));
    for (String membership : lines(root.resolve("proc/self/cgroup"))) {
      // ID:CONTROLLERS:PATH, with no controllers under v2.
      String[] fields = membership.split(":", 3);
      if (fields.length == 3 && (fields[1].isEmpty() || hasCpu(fields[1]))) {
        String mount = Lists.first(mounts, one -> isHierarchy(one, fields[1].isEmpty()));
        if (mount != null) {
          files.addAll(statFiles(root, mount, fields[2]));
        }
      }
    }
    files.removeIf(file -> nanos(file) == Clocks.UNKNOWN);
    return new Throttling(files);
  }

  /** A mount is ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS. */
  private static boolean isHierarchy(String mount, boolean v2) {
    return v2
        ? mount.contains(" - cgroup2 ")
        : mount.contains(" - cgroup ") && hasCpu(mount.substring(mount.lastIndexOf(' ') + 1));
  }

  private static boolean hasCpu(String commaSeparated) {
    return ("," + commaSeparated + ",").contains(",cpu,");
  }

  private static List<Path> statFiles(Path root, String mount, String group) {
    String[] fields = mount.split(" ", -1);
    List<Path> files = new ArrayList<>();
    try {
      Path mounted = Path.of(unescape(fields[3]));
      Path top = root.resolve(unescape(fields[4]).substring(1));
      Path whole = Path.of(group);
      // A container is shown only its own part of the tree.
      Path own = whole.startsWith(mounted) ? top.resolve(mounted.relativize(whole)) : top;
      for (Path dir = own.normalize(); dir != null && dir.startsWith(top); dir = dir.getParent()) {
        files.add(dir.resolve("cpu.stat"));
      }
    } catch (InvalidPathException notInThisLocale) {
      return List.of();
    }
    return files;
  }

  private static String unescape(String mountField) {
    return mountField.replace("\\040", " ").replace("\\134", "\\");
  }

  /** Returns that time, summed over the cores, or {@link Clocks#UNKNOWN}. */
  public long nanos() {
    long sum = 0;
    for (Path file : statFiles) {
      long nanos = nanos(file);
      if (nanos == Clocks.UNKNOWN) {
        return Clocks.UNKNOWN;
      }
      sum += nanos;
    }
    return statFiles.isEmpty() ? Clocks.UNKNOWN : sum;
  }

  private static long nanos(Path statFile) {
    for (String line : lines(statFile)) {
      String value = line.substring(line.indexOf(' ') + 1);
      if (line.startsWith("throttled_time ")) {
        return Long.parseLong(value);
      }
      if (line.startsWith("throttled_usec ")) {
        return Long.parseLong(value) * 1000;
      }
    }
    return Clocks.UNKNOWN;
  }

  private static List<String> lines(Path file) {
    try {
      return List.of(SmallFiles.read(file.toFile()).split("\n", -1));
    } catch (IOException absent) {
      return List.of();
    }
  }
}
