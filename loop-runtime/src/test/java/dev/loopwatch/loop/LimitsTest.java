package dev.loopwatch.loop;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What needs a JVM of its own: a small heap, few descriptors or another environment. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsTest {
  private final List<Process> processes = new CopyOnWriteArrayList<>();

  @AfterEach
  void endProcesses() {
    processes.forEach(Process::destroyForcibly);
  }

  private BufferedReader fork(String shellPrefix, Class<?> main, String... arguments)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                shellPrefix + " exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    processes.add(process);
    return process.inputReader();
  }

  private static InetSocketAddress loopback(String port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
  }

  /** Serves its connections while it holds its timers, then lets them all fire. */
  static final class Crowd {
    static final int CONNECTIONS = 10_000;
    static final int TIMERS = 1_000_000;

    public static void main(String[] arguments) {
      AtomicLong skipped = new AtomicLong();
      AtomicInteger fired = new AtomicInteger();
      AtomicInteger open = new AtomicInteger();
      AtomicInteger mostOpen = new AtomicInteger();
      EventLoop.builder()
          .clock(() -> System.nanoTime() + skipped.get())
          .build()
          .run(
              loop -> {
                for (int i = 0; i < TIMERS; i++) {
                  loop.setTimeout(
                      ofHours(1).plusMillis(i * 7919L % 10_000), fired::incrementAndGet);
                }
                TcpServer server =
                    TcpServer.listen(
                        loop,
                        0,
                        socket -> {
                          mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
                          socket
                              .onData(socket::write)
                              .onClose(
                                  () -> {
                                    if (open.decrementAndGet() == 0) {
                                      skipped.set(ofHours(2).toNanos());
                                    }
                                  });
                        });
                server.unref();
                System.out.println(server.port());
              });
      System.out.println(mostOpen + " connections, " + fired + " timers");
    }
  }

  @Test
  void tenThousandConnectionsAndAMillionTimersFitIn256Megabytes() throws IOException {
    long descriptors =
        ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
            .getMaxFileDescriptorCount();
    assumeTrue(descriptors > Crowd.CONNECTIONS + 200, "ulimit -n is too low");
    BufferedReader output = fork("", Crowd.class);
    InetSocketAddress address = loopback(output.readLine());
    AtomicInteger echoed = new AtomicInteger();

    EventLoop.create()
        .run(
            loop ->
                IntStream.range(0, 100)
                    .forEach(i -> connectInTurn(loop, address, Crowd.CONNECTIONS / 100, echoed)));

    assertThat(output.readLine()).isEqualTo("10000 connections, 1000000 timers");
  }

  /** Each connection stays open until all have had their echo. */
  private static void connectInTurn(
      EventLoop loop, InetSocketAddress address, int left, AtomicInteger echoed) {
    TcpSocket.connect(loop, address)
        .onData(
            data -> {
              if (echoed.incrementAndGet() == Crowd.CONNECTIONS) {
                loop.stop();
              } else if (left > 1) {
                connectInTurn(loop, address, left - 1, echoed);
              }
            })
        .write("x");
  }

  /** Reports the iterations that it takes to fail to accept five times. */
  static final class Starved {
    public static void main(String[] arguments) {
      AtomicInteger iterations = new AtomicInteger();
      AtomicInteger errors = new AtomicInteger();
      long[] firstError = new long[1];
      EventLoop.create()
          .run(
              loop -> {
                loop.onPrepare(iterations::incrementAndGet);
                TcpServer server =
                    TcpServer.listen(loop, 0, socket -> socket.onData(socket::write));
                server.onError(
                    error -> {
                      if (errors.incrementAndGet() == 1) {
                        iterations.set(0);
                        firstError[0] = System.nanoTime();
                      } else if (errors.get() == 5) {
                        System.out.println(
                            iterations + " " + (System.nanoTime() - firstError[0]) / 1_000_000);
                      }
                    });
                System.out.println(server.port());
              });
    }
  }

  @Test
  void outOfDescriptorsAServerWaitsInsteadOfSpinningAndThenRecovers() throws IOException {
    BufferedReader output = fork("ulimit -n 100;", Starved.class);
    InetSocketAddress address = loopback(output.readLine());
    List<Socket> crowd = new ArrayList<>();
    try {
      for (int i = 0; i < 150; i++) {
        crowd.add(new Socket(address.getAddress(), address.getPort()));
      }
      String[] iterationsAndMillis = output.readLine().split(" ", -1);
      assertThat(Integer.parseInt(iterationsAndMillis[0])).isLessThan(30);
      assertThat(Integer.parseInt(iterationsAndMillis[1])).isGreaterThanOrEqualTo(300);
    } finally {
      crowd.forEach(Poller::discard);
    }

    try (Socket later = new Socket(address.getAddress(), address.getPort())) {
      later.getOutputStream().write(7);
      assertThat(later.getInputStream().read()).isEqualTo(7);
    }
  }

  static final class PoolSize {
    public static void main(String[] arguments) {
      System.out.println(
          EventLoop.create().pool().size()
              + " "
              + EventLoop.builder().poolSize(2).build().pool().size());
    }
  }

  @Test
  void theEnvironmentSetsThePoolSizeUnlessTheBuilderDoes() throws IOException {
    assertThat(fork("export UV_THREADPOOL_SIZE=7;", PoolSize.class).readLine()).isEqualTo("7 2");
  }

  @Test
  void anIdleLoopAndItsPoolsUseNoCpuAtAll() {
    ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Callable<Boolean> enlist = () -> threads.add(Thread.currentThread());
    EventLoop loop = EventLoop.create();
    CompletableFuture<Void> ended =
        loop.start(
            own -> {
              threads.add(Thread.currentThread());
              TcpSocket.connect(own, TcpServer.listen(own, 0, socket -> {}).address());
              own.setTimeout(ofHours(1), () -> {});
              own.pool().submit(enlist);
              WorkerLoopPool.start(own, 1).submit(enlist);
            });
    LongSupplier cpuNanos =
        () -> threads.stream().mapToLong(thread -> bean.getThreadCpuTime(id(thread))).sum();
    try {
      await().until(() -> threads.size() == 3);
      await()
          .until(
              () -> {
                long before = cpuNanos.getAsLong();
                Loops.block(ofMillis(500));
                return before > 0 && cpuNanos.getAsLong() == before;
              });
      assertThat(ended).isNotDone();
    } finally {
      loop.stop();
    }
  }

  @SuppressWarnings("deprecation") // Its successor came with Java 19.
  private static long id(Thread thread) {
    return thread.getId();
  }
}
