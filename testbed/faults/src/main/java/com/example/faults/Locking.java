package com.example.faults;

import ch.qos.logback.core.ContextBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.EchoEncoder;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Faults that want a lock that another thread holds. */
final class Locking {
  private static final Map<String, String> HELD =
      Map.of("lockOwner", Deadline.HELPER, "ownerStack", "sleepUntil", "deadlock", "false");

  static final List<Fault> FAULTS =
      List.of(
          Fault.of("monitor", "lock", (millis, loop) -> monitor(Deadline.in(millis))).with(HELD),
          Fault.of("read-lock", "lock", (millis, loop) -> readLock(Deadline.in(millis))).with(HELD),
          Fault.of("logging", "lock", (millis, loop) -> log(Deadline.in(millis))).with(HELD),
          Fault.of("deadlock", "lock", (millis, loop) -> deadlock())
              .with(
                  Map.of(
                      "lockOwner", Deadline.HELPER, "ownerStack", "Locking", "deadlock", "true")));

  private Locking() {}

  private static void monitor(Deadline end) throws InterruptedException {
    List<String> journal = Collections.synchronizedList(new ArrayList<>());
    CountDownLatch taken = new CountDownLatch(1);
    Deadline.onHelper(
        () -> {
          synchronized (journal) {
            taken.countDown();
            end.sleepUntil();
          }
        });
    taken.await();
    journal.add("entry"); // blame: monitor
  }

  private static void readLock(Deadline end) throws InterruptedException {
    ReadWriteLock cache = new ReentrantReadWriteLock();
    holdOnHelper(cache.writeLock(), end::sleepUntil);
    cache.readLock().lockInterruptibly(); // blame: read-lock
    cache.readLock().unlock();
  }

  /** Logback writes under a ReentrantLock, so a slow disk under one thread holds up the rest. */
  private static void log(Deadline end) throws InterruptedException {
    CountDownLatch writing = new CountDownLatch(1);
    OutputStreamAppender<String> appender = new OutputStreamAppender<>();
    appender.setContext(new ContextBase());
    appender.setEncoder(new EchoEncoder<>());
    appender.setOutputStream(new SlowDisk(writing, end));
    appender.start();
    Deadline.onHelper(() -> appender.doAppend("first"));
    writing.await();
    appender.doAppend("second"); // blame: logging
  }

  /** Never ends. One side is a monitor and the other a java.util.concurrent lock. */
  private static void deadlock() throws InterruptedException {
    List<String> journal = Collections.synchronizedList(new ArrayList<>());
    Lock account = new ReentrantLock();
    synchronized (journal) {
      holdOnHelper(account, () -> journal.add("entry"));
      account.lockInterruptibly(); // blame: deadlock
    }
  }

  private static void holdOnHelper(Lock lock, Deadline.Action action) throws InterruptedException {
    CountDownLatch taken = new CountDownLatch(1);
    Deadline.onHelper(
        () -> {
          lock.lock();
          try {
            taken.countDown();
            action.run();
          } finally {
            lock.unlock();
          }
        });
    taken.await();
  }

  private static final class SlowDisk extends OutputStream {
    private final CountDownLatch writing;
    private final Deadline end;

    SlowDisk(CountDownLatch writing, Deadline end) {
      this.writing = writing;
      this.end = end;
    }

    @Override
    public void write(int oneByte) throws InterruptedIOException {
      writing.countDown();
      try {
        end.sleepUntil();
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
    }
  }
}
