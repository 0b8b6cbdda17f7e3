package com.example.shop.netty;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.example.faults.Faults;
import com.example.shop.Shop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/**
 * Loops that come and go. One of them, on the thread {@code shop-lasting}, meets the fault {@code
 * park} twice: as it runs and as it shuts down. Between loops that thread sleeps. The program ends
 * once the collector has taken every loop and thread that it is done with.
 */
public final class Shifts {
  private static final int BRIEF_LOOPS = 30;
  private static final long QUIET_MILLIS = 500;
  private static final long TIMEOUT_MILLIS = 10_000;

  private final Function<Executor, EventLoopGroup> groups;
  private final List<WeakReference<Object>> finished = new ArrayList<>();
  private final ExecutorService lasting =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "shop-lasting"));

  /** Takes the way to make a group of one loop that runs on a given executor. */
  public Shifts(Function<Executor, EventLoopGroup> groups) {
    this.groups = groups;
  }

  /** The argument is {@code nio} or {@code epoll}. */
  public static void main(String[] args) throws InterruptedException, ExecutionException {
    boolean epoll = args[0].equals("epoll");
    if (epoll && !Epoll.isAvailable()) {
      Shop.unavailable("epoll", Epoll.unavailabilityCause());
    }
    new Shifts(on -> epoll ? new EpollEventLoopGroup(1, on) : new NioEventLoopGroup(1, on)).run();
  }

  public void run() throws InterruptedException, ExecutionException {
    Faults.warm();
    for (int i = 0; i < BRIEF_LOOPS; i++) {
      shift(this::onNewThread, "none", 0);
    }
    shift(lasting, "none", QUIET_MILLIS);
    lasting.submit(() -> Faults.run("sleep", lasting)).get();
    shift(lasting, "park", QUIET_MILLIS);
    lasting.submit(() -> Faults.run("sleep", lasting)).get();

    while (finished.stream().anyMatch(reference -> !reference.refersTo(null))) {
      System.gc();
      Thread.sleep(200);
    }
    System.out.println("collected " + finished.size());
    lasting.shutdown();
  }

  private void onNewThread(Runnable loop) {
    Thread thread = new Thread(loop, "shop-brief");
    finished.add(new WeakReference<>(thread));
    thread.start();
  }

  private void shift(Executor executor, String fault, long quietMillis)
      throws InterruptedException, ExecutionException {
    EventLoopGroup group = groups.apply(executor);
    finished.add(new WeakReference<>(group.next()));
    group.schedule(() -> Faults.run(fault, group), 10, MILLISECONDS).get();
    // A shutdown cancels this timer, and then runs the task that its listener queues.
    group
        .schedule(() -> {}, 1, HOURS)
        .addListener(cancelled -> group.execute(() -> Faults.run(fault, group)));
    group.schedule(() -> {}, quietMillis / 4, MILLISECONDS).get();
    group.shutdownGracefully(quietMillis, TIMEOUT_MILLIS, MILLISECONDS).get();
  }
}
