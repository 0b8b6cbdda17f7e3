package dev.loopwatch.agent.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThrottlingTest {
  private static final String V2_MOUNT =
      "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n";

  @TempDir Path root;

  @Test
  void readsVersion2InAContainer() throws IOException {
    process("0::/\n", V2_MOUNT);
    write("sys/fs/cgroup/cpu.stat", v2(1500));
    Throttling throttling = Throttling.find(root);
    assertThat(throttling.nanos()).isEqualTo(1_500_000);

    write("sys/fs/cgroup/cpu.stat", v2(2500));
    assertThat(throttling.nanos()).isEqualTo(2_500_000);
  }

  @Test
  void findsALimitOnAGroupAboveTheProcesssOwn() throws IOException {
    process("0::/shop.slice/shop.service\n", V2_MOUNT);
    write("sys/fs/cgroup/shop.slice/cpu.stat", v2(700));
    write("sys/fs/cgroup/shop.slice/shop.service/cpu.stat", "usage_usec 9\nuser_usec 8\n");

    assertThat(Throttling.find(root).nanos()).isEqualTo(700_000);
  }

  @Test
  void readsVersion1InAContainerBesideAnEmptyVersion2() throws IOException {
    process(
        "5:cpuset:/docker/ab12\n4:cpu,cpuacct:/docker/ab12\n0::/docker/ab12\n",
        """
        41 33 0:36 /docker/ab12 /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset
        42 33 0:37 /docker/ab12 /sys/fs/cgroup/cpu,cpuacct ro master:5 - cgroup cgroup rw,cpu,cpuacct
        43 33 0:38 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw
        """);
    write("sys/fs/cgroup/cpu,cpuacct/cpu.stat", v1(123_456));

    assertThat(Throttling.find(root).nanos()).isEqualTo(123_456);
  }

  @Test
  void undoesTheKernelsEscapesInMounts() throws IOException {
    process(
        "4:cpu:/a\\x2db/shop\n", "42 33 0:37 /a\\134x2db /my\\040groups rw - cgroup none rw,cpu\n");
    write("my groups/shop/cpu.stat", v1(9));

    assertThat(Throttling.find(root).nanos()).isEqualTo(9);
  }

  @Test
  void isUnknownAwayFromLinuxAndOnceTheGroupIsGone() throws IOException {
    assertThat(Throttling.find(root).nanos()).isEqualTo(Clocks.UNKNOWN);

    process("0::/\n", V2_MOUNT);
    write("sys/fs/cgroup/cpu.stat", v2(1));
    Throttling throttling = Throttling.find(root);
    Files.delete(root.resolve("sys/fs/cgroup/cpu.stat"));
    assertThat(throttling.nanos()).isEqualTo(Clocks.UNKNOWN);
  }

  @Test
  void theRunQueueIsUnknownWhereTheKernelKeepsNoFigures() {
    assertThat(Clocks.runQueue("601898 258445 7\n")).isEqualTo(258_445);
    assertThat(Clocks.runQueue("0 0 0\n")).isEqualTo(Clocks.UNKNOWN);
    assertThat(Clocks.runQueue("")).isEqualTo(Clocks.UNKNOWN);
  }

  private static String v1(long nanos) {
    return "nr_periods 40\nnr_throttled 3\nthrottled_time " + nanos + "\n";
  }

  private static String v2(long micros) {
    return "usage_usec 90\nnr_periods 40\nnr_throttled 3\nthrottled_usec " + micros + "\n";
  }

  private void process(String groups, String mounts) throws IOException {
    write("proc/self/cgroup", groups);
    write("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }
}
