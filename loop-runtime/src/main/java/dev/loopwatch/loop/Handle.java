package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

/** Something that stays open, and keeps its loop alive, until it is closed. */
public class Handle {
  final EventLoop loop;
  private boolean open = true;
  private boolean referenced = true;

  Handle(EventLoop loop) {
    this.loop = loop;
    loop.handles.add(this);
    loop.references++;
  }

  static Handle of(EventLoop loop, Runnable onRelease) {
    return new Handle(loop) {
      @Override
      void release() {
        onRelease.run();
      }
    };
  }

  /** Makes this handle keep the loop alive while it is open, as it does at first. */
  public final void ref() {
    reference(true);
  }

  /** Lets the loop end while this handle is open. Until then it works as before. */
  public final void unref() {
    reference(false);
  }

  /** Returns false after {@link #unref}. */
  public final boolean hasRef() {
    loop.checkThread();
    return referenced;
  }

  /** Returns true until the handle is closed. */
  public final boolean isOpen() {
    loop.checkThread();
    return open;
  }

  /** Closes this handle at once. Closing it again does nothing. */
  public final void close() {
    if (isOpen()) {
      open = false;
      loop.handles.remove(this);
      if (referenced) {
        loop.references--;
      }
      release();
    }
  }

  /** Closes this handle at once, and runs {@code callback} in the close phase. */
  public final void close(Runnable callback) {
    requireNonNull(callback, "callback");
    close();
    loop.phases.closing.add(() -> loop.callbacks.run(Phase.CLOSE, callback));
  }

  void reference(boolean wanted) {
    if (isOpen() && referenced != wanted) {
      loop.references += wanted ? 1 : -1;
    }
    referenced = wanted;
  }

  /** Runs once, when the handle is closed or its loop ends. */
  void release() {}
}
