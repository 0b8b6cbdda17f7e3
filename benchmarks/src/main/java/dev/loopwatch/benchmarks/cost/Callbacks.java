package dev.loopwatch.benchmarks.cost;

import dev.loopwatch.loop.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Chains of empty callbacks on real loops, each chain too short to be a stall. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Benchmark)
public class Callbacks {
  private static final int LENGTH = 20_000;

  private final EventLoopGroup netty = new NioEventLoopGroup(1);
  private final EventLoop bundled = EventLoop.create();
  private final Chain tasks = new Chain(netty.next());
  private final Chain ticks = new Chain(bundled::nextTick);
  private final Chain immediates = new Chain(bundled::setImmediate);

  private static final class Chain implements Runnable {
    private final Executor next;
    private final Semaphore done = new Semaphore(0);
    private int left;

    Chain(Executor next) {
      this.next = next;
    }

    void runOn(Executor loop) throws InterruptedException {
      left = LENGTH;
      loop.execute(this);
      done.acquire();
    }

    @Override
    public void run() {
      if (--left > 0) {
        next.execute(this);
      } else {
        done.release();
      }
    }
  }

  public Callbacks() {
    var unused = bundled.start(EventLoop::keepAlive);
  }

  @Benchmark
  public long clock() {
    return System.nanoTime();
  }

  @Benchmark
  @OperationsPerInvocation(LENGTH)
  public void nettyTask() throws InterruptedException {
    tasks.runOn(netty);
  }

  @Benchmark
  @OperationsPerInvocation(LENGTH)
  public void bundledTick() throws InterruptedException {
    ticks.runOn(bundled);
  }

  /** Each immediate takes an iteration of its own, so this is a callback and a poll. */
  @Benchmark
  @OperationsPerInvocation(LENGTH)
  public void bundledIteration() throws InterruptedException {
    immediates.runOn(bundled);
  }

  @TearDown
  public void stop() {
    bundled.stop();
    netty.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
  }
}
