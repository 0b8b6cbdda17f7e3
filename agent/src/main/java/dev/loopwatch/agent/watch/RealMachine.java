package dev.loopwatch.agent.watch;

import dev.loopwatch.agent.inspect.Clocks;
import dev.loopwatch.agent.inspect.KernelThreadIds;
import dev.loopwatch.agent.inspect.Safepoints;
import dev.loopwatch.agent.inspect.Throttling;
import dev.loopwatch.core.measure.Machine;
import dev.loopwatch.core.measure.OwnPauses;
import dev.loopwatch.core.probe.GcRequests;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** The clocks of this JVM and its kernel. The watchdog's thread must make it. */
final class RealMachine implements Machine {
  private final Clocks clocks;
  private final Throttling throttling = Throttling.find(Path.of("/"));
  private final boolean unstoppableLoops = !Safepoints.countedLoopsPoll();
  private final int ownTid = Clocks.currentTid();
  private final KernelThreadIds tids;
  private final LongSupplier clock;
  private final OwnPauses ownPauses;
  private final GcRequests gcRequests;
  private final BooleanSupplier collectedOnRequest;
  private Reference<Object> garbage = new WeakReference<>(new Object());

  RealMachine(
      Clocks clocks,
      LongSupplier clock,
      OwnPauses ownPauses,
      GcRequests gcRequests,
      BooleanSupplier collectedOnRequest,
      Executor background) {
    this.clocks = clocks;
    this.tids = new KernelThreadIds(clocks, background);
    this.clock = clock;
    this.ownPauses = ownPauses;
    this.gcRequests = gcRequests;
    this.collectedOnRequest = collectedOnRequest;
  }

  @Override
  public Instant wallClockAt(long instant) {
    return Instant.now().minusNanos(clock.getAsLong() - instant);
  }

  @Override
  public long cpu(Thread thread) {
    return clocks.cpu(thread);
  }

  @Override
  public long runQueue(int tid) {
    return clocks.runQueue(tid);
  }

  @Override
  public boolean wantsCore(int tid) {
    return clocks.wantsCore(tid);
  }

  @Override
  public int tidOf(Thread thread, List<Thread> peers) {
    return tids.of(thread, peers);
  }

  @Override
  public long ownRunQueue() {
    return clocks.runQueue(ownTid);
  }

  @Override
  public long gcPauses() {
    long nanos = clocks.gcPauses();
    garbage = new WeakReference<>(new Object());
    return nanos;
  }

  @Override
  public boolean hasCollected() {
    return garbage.refersTo(null);
  }

  @Override
  public boolean collectedOnRequest() {
    return collectedOnRequest.getAsBoolean();
  }

  @Override
  public long throttled() {
    return throttling.nanos();
  }

  @Override
  public boolean hasUnstoppableLoops() {
    return unstoppableLoops;
  }

  @Override
  public long classesLoaded() {
    return clocks.classesLoaded();
  }

  @Override
  public OwnPauses ownPauses() {
    return ownPauses;
  }

  @Override
  public GcRequests gcRequests() {
    return gcRequests;
  }
}
