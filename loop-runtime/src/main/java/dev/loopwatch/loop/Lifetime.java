package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

/** What all handles are: a claim on the loop's life, and a resource to release once. */
class Lifetime implements Handle {
  final EventLoop loop;
  private boolean open = true;
  private boolean referenced = true;

  Lifetime(EventLoop loop) {
    this.loop = loop;
    loop.handles.add(this);
    loop.references++;
  }

  static Lifetime of(EventLoop loop, Runnable onRelease) {
    return new Lifetime(loop) {
      @Override
      void release() {
        onRelease.run();
      }
    };
  }

  /** Runs once, when the handle is closed or its loop ends. */
  void release() {}

  @Override
  public void ref() {
    reference(true);
  }

  @Override
  public void unref() {
    reference(false);
  }

  void reference(boolean wanted) {
    if (isOpen() && referenced != wanted) {
      loop.references += wanted ? 1 : -1;
    }
    referenced = wanted;
  }

  @Override
  public boolean hasRef() {
    loop.checkThread();
    return referenced;
  }

  @Override
  public boolean isOpen() {
    loop.checkThread();
    return open;
  }

  @Override
  public void close() {
    if (isOpen()) {
      open = false;
      loop.handles.remove(this);
      if (referenced) {
        loop.references--;
      }
      release();
    }
  }

  @Override
  public void close(Runnable callback) {
    requireNonNull(callback, "callback");
    close();
    loop.phases.closing.add(() -> loop.callbacks.run(Phase.CLOSE, callback));
  }
}
