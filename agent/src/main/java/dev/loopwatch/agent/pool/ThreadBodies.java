package dev.loopwatch.agent.pool;

import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Gets from a thread to the executor that it works for, through what the thread was given to run.
 */
final class ThreadBodies {
  private static final int MAX_WRAPPERS = 4;

  /** Where Netty's wrapper and XNIO's keep the body. */
  private static final String[] WRAPPED = {"runnable", "val$r", "this$2"};

  private final Fields fields;

  ThreadBodies(Fields fields) {
    this.fields = fields;
  }

  /** Returns the thread's executor, if that is the JDK's or one of JBoss Threads. */
  @Nullable Object executorOf(Thread thread) {
    return fields.get(bodyOf(thread), "this$0");
  }

  /** Tells whether a thread of a {@link ThreadPoolExecutor} is between tasks. */
  boolean isIdle(Thread thread) {
    Object worker = bodyOf(thread);
    return worker == null || !fields.call(worker, "isLocked", Boolean.class);
  }

  private @Nullable Object bodyOf(Thread thread) {
    // The first is where JDK 19 and later keep it.
    Object body = fields.get(thread, "holder", "task");
    if (body == null) {
      body = fields.get(thread, "target");
    }
    for (int depth = 0; body != null && depth <= MAX_WRAPPERS; depth++) {
      String type = body.getClass().getName();
      if (type.equals("java.util.concurrent.ThreadPoolExecutor$Worker")
          || type.endsWith(".EnhancedQueueExecutor$ThreadBody")) {
        return body;
      }
      body = unwrap(body);
    }
    return null;
  }

  private @Nullable Object unwrap(Object wrapper) {
    for (String name : WRAPPED) {
      Object inner = fields.get(wrapper, name);
      if (inner != null) {
        return inner;
      }
    }
    return null;
  }
}
