package dev.loopwatch.benchmarks.cost;

import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a server's process uses. */
record Proc(long pid) {

  /** Returns the CPU time of the live threads whose names begin so, to the nanosecond. */
  long cpuNanos(String namePrefix) throws IOException {
    long total = 0;
    for (Path thread : list("task")) {
      try {
        if (Files.readString(thread.resolve("comm")).startsWith(namePrefix)) {
          total += firstNumber(Files.readString(thread.resolve("schedstat")));
        }
      } catch (NoSuchFileException ended) {
        // The JVM ends compiler threads that it doesn't need.
      }
    }
    return total;
  }

  double residentMegabytes() throws IOException {
    String status = Files.readString(Path.of("/proc/" + pid, "status"));
    return firstNumber(status.substring(status.indexOf("VmRSS:") + "VmRSS:".length())) / 1024.0;
  }

  /** Returns the size of a JVM's objects after a full collection. */
  long liveHeapKilobytes() {
    String histogram =
        Fork.program(Jdk.CURRENT.tool("jcmd"), pid, "GC.class_histogram").run().stdout().strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 1024;
  }

  int threads() throws IOException {
    return list("task").size();
  }

  int descriptors() throws IOException {
    return list("fd").size();
  }

  private static long firstNumber(String text) {
    return Long.parseLong(text.strip().split("\\s", 2)[0]);
  }

  private List<Path> list(String directory) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of("/proc/" + pid, directory))) {
      return entries.toList();
    }
  }
}
