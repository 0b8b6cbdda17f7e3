package dev.loopwatch.agent.inspect;

/** Times how long the calling thread waits for others: not its own work, a core or a collection. */
final class Wait {
  private final Clocks clocks;
  private final int tid = Clocks.currentTid();
  private final long excusedBefore;
  private final long start;

  Wait(Clocks clocks) {
    this.clocks = clocks;
    this.excusedBefore = excused();
    this.start = System.nanoTime();
  }

  long nanos() {
    long elapsed = System.nanoTime() - start;
    return Math.max(0, elapsed - Math.max(0, excused() - excusedBefore));
  }

  private long excused() {
    return clocks.cpu(Thread.currentThread()) + clocks.runQueue(tid) + clocks.gcPauses();
  }
}
