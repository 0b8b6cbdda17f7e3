package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

/** What all handles share: a claim on the loop's life, and a resource to release once. */
final class Lifetime implements Handle {
  private final EventLoop loop;
  private final Runnable release;
  private boolean open = true;
  private boolean referenced = true;

  Lifetime(EventLoop loop, Runnable release) {
    this.loop = loop;
    this.release = release;
    loop.handles.add(this);
    loop.references++;
  }

  @Override
  public void ref() {
    reference(true);
  }

  @Override
  public void unref() {
    reference(false);
  }

  private void reference(boolean wanted) {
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
      release.run();
    }
  }

  @Override
  public void close(Runnable callback) {
    requireNonNull(callback, "callback");
    close();
    loop.closing.add(() -> loop.callbacks.run(Phase.CLOSE, callback));
  }
}
