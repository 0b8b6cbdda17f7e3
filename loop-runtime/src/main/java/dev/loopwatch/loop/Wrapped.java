package dev.loopwatch.loop;

/** The runtime's own code around a user's function, which is kept so that it can be named. */
record Wrapped(Object origin, Runnable body) implements Runnable {
  static Object originOf(Runnable task) {
    return task instanceof Wrapped wrapped ? wrapped.origin : task;
  }

  @Override
  public void run() {
    body.run();
  }
}
