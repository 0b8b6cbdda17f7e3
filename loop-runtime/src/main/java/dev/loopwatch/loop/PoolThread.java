package dev.loopwatch.loop;

/** A thread of either pool. Profilers rely on this type to tell pool work from a blocked loop. */
final class PoolThread extends Thread {
  PoolThread(Runnable body, String name) {
    super(body, name);
    setDaemon(true); // A job that ignores its interrupt must not keep the process alive.
  }
}
