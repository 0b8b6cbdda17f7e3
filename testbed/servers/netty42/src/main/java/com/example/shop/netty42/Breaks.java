package com.example.shop.netty42;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.example.faults.Faults;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A loop that is suspended and resumed. While it runs it meets the fault {@code park}, and while it
 * is suspended its thread, {@code shop-lasting}, sleeps. The argument names the transport.
 */
public final class Breaks {
  /** The first begins with the loop, and outlasts the start of the agent's watchdog. */
  private static final List<String> FAULTS = List.of("park:2500", "park");

  private Breaks() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Faults.warm();
    ExecutorService lasting =
        Executors.newSingleThreadExecutor(work -> new Thread(work, "shop-lasting"));
    EventLoop loop =
        new MultiThreadIoEventLoopGroup(1, lasting, Transport.named(args[0]).handlers()).next();
    for (String fault : FAULTS) {
      loop.schedule(() -> Faults.run(fault, loop), 10, MILLISECONDS).get();
      if (!loop.trySuspend()) {
        throw new IllegalStateException("The loop can't be suspended.");
      }
      lasting.submit(() -> Faults.run("sleep", lasting)).get();
    }
    lasting.shutdown();
  }
}
