package dev.loopwatch.export.otel;

import dev.loopwatch.export.Health;
import dev.loopwatch.export.Threads;
import java.lang.reflect.Field;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import okhttp3.internal.concurrent.TaskRunner;
import okio.AsyncTimeout;

/**
 * Makes the threads of OkHttp, which carries the SDK's requests, ours, and ends them.
 *
 * <p>Left alone, OkHttp's task runner and Okio's watchdog outlive their last request by a minute,
 * and keep the agent's classes loaded. Neither has a public way to stop. Both are statics of our
 * private copy of the library, so the application's OkHttp is not affected.
 */
final class OkHttpThreads {
  private final ExecutorService requests;
  private final ThreadPoolExecutor tasks =
      ((TaskRunner.RealBackend) TaskRunner.INSTANCE.getBackend()).getExecutor();

  OkHttpThreads(Health health) {
    // OkHttp's dispatcher runs at most five requests of a signal at once, which bounds this pool.
    requests = Executors.newCachedThreadPool(body -> Threads.daemon("otel-request", health, body));
    tasks.setThreadFactory(body -> Threads.daemon("otel-connection", health, body));
    tasks.setKeepAliveTime(1, TimeUnit.MINUTES);
  }

  ExecutorService requests() {
    return requests;
  }

  /**
   * Ends the request threads, giving cancelled requests a moment to let go of their connections.
   */
  void endRequests() {
    requests.shutdownNow();
    try {
      requests.awaitTermination(80, TimeUnit.MILLISECONDS);
    } catch (InterruptedException outOfTime) {
      Thread.currentThread().interrupt();
    }
  }

  /** Ends the other threads. Call it once the connections are closed. */
  void endTheRest() throws ReflectiveOperationException {
    tasks.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
    // The watchdog returns when it wakes to find neither a time-out nor its sentinel.
    Lock lock = (Lock) watchdogField("lock").get(null);
    lock.lock();
    try {
      watchdogField("idleSentinel").set(null, null);
      ((Condition) watchdogField("condition").get(null)).signalAll();
    } finally {
      lock.unlock();
    }
  }

  private static Field watchdogField(String name) throws NoSuchFieldException {
    Field field = AsyncTimeout.class.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
