package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Ticks or microtasks in order of arrival, each with its depth.
 *
 * <p>A list of small arrays: a burst needs no copying and leaves no large array behind. An emptied
 * chunk is used again, but not for ever, so that the stores go to young objects, where the
 * collector's write barrier is cheapest.
 */
final class TickQueue {
  private static final int CHUNK_SIZE = 128;
  private static final int USES_OF_A_CHUNK = 4096;

  private static final class Chunk {
    final @Nullable Runnable[] tasks = new Runnable[CHUNK_SIZE];
    final long[] depths = new long[CHUNK_SIZE];
    int usesLeft = USES_OF_A_CHUNK;
    @Nullable Chunk next;
  }

  private Chunk head = new Chunk();
  private Chunk tail = head;
  private int headIndex;
  private int tailIndex;

  /** Profilers rely on every tick and microtask passing through here. */
  void add(Runnable task, long depth) {
    tail.tasks[tailIndex] = task;
    tail.depths[tailIndex] = depth;
    if (++tailIndex == CHUNK_SIZE) {
      Chunk fresh = new Chunk();
      tail.next = fresh;
      tail = fresh;
      tailIndex = 0;
    }
  }

  boolean isEmpty() {
    return headIndex == tailIndex && head == tail;
  }

  long firstDepth() {
    return head.depths[headIndex];
  }

  Runnable removeFirst() {
    Chunk chunk = head;
    Runnable task = requireNonNull(chunk.tasks[headIndex]);
    chunk.tasks[headIndex] = null;
    if (++headIndex == CHUNK_SIZE) {
      head = requireNonNull(chunk.next);
      chunk.next = null; // A dead chunk in the old generation would keep all later ones alive.
      headIndex = 0;
    } else if (isEmpty() && --chunk.usesLeft > 0) {
      headIndex = 0;
      tailIndex = 0;
    }
    return task;
  }
}
