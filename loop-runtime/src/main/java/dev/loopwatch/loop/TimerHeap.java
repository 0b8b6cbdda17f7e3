package dev.loopwatch.loop;

import java.util.Arrays;

/**
 * Timers in a heap with four children a node, by deadline and then by order of arrival.
 *
 * <p>Most timers are cancelled, so that is made cheap: a cancelled timer stays where it is until it
 * reaches the top or three in four are dead, when one pass removes them all. Deadlines have an
 * array of their own, so that sifting touches no timer.
 */
final class TimerHeap {
  static final long NO_DEADLINE = Long.MAX_VALUE;
  private static final int CHILDREN = 4;
  private static final int MIN_CAPACITY = 64;

  private long[] deadlines = new long[MIN_CAPACITY];
  private Timer[] timers = new Timer[MIN_CAPACITY];
  private int size;
  private int dead;
  private long nextSequence;

  void add(Timer timer, long deadline) {
    if (size == timers.length) {
      resize(size * 2);
    }
    timer.sequence = nextSequence++;
    timer.inHeap = true;
    int index = size++;
    while (index > 0 && deadline < deadlines[parent(index)]) {
      put(index, timers[parent(index)], deadlines[parent(index)]);
      index = parent(index);
    }
    put(index, timer, deadline);
  }

  /** Takes note of a timer whose callback has just been cleared. */
  void cancelled(Timer timer) {
    if (timer.inHeap && ++dead > size - size / 4 && size > MIN_CAPACITY) {
      removeDead();
    }
  }

  /** The earliest deadline of a live timer. */
  long firstDeadline() {
    while (size > 0 && timers[0].callback == null) {
      removeFirst();
      dead--;
    }
    return size == 0 ? NO_DEADLINE : deadlines[0];
  }

  /** Removes the timer whose deadline {@link #firstDeadline} gave. */
  Timer removeFirst() {
    Timer first = timers[0];
    first.inHeap = false;
    size--;
    siftDown(0, timers[size], deadlines[size]);
    truncate(size + 1);
    return first;
  }

  /** Counts dead timers too. */
  int size() {
    return size;
  }

  private void removeDead() {
    int oldSize = size;
    size = 0;
    dead = 0;
    for (int i = 0; i < oldSize; i++) {
      if (timers[i].callback != null) {
        put(size++, timers[i], deadlines[i]);
      }
    }
    for (int i = Math.floorDiv(size - 2, CHILDREN); i >= 0; i--) {
      siftDown(i, timers[i], deadlines[i]);
    }
    truncate(oldSize);
  }

  private void siftDown(int start, Timer timer, long deadline) {
    int index = start;
    while (CHILDREN * index + 1 < size) {
      int child = earliestChild(index);
      if (!precedes(child, timer, deadline)) {
        break;
      }
      put(index, timers[child], deadlines[child]);
      index = child;
    }
    put(index, timer, deadline);
  }

  private int earliestChild(int index) {
    int first = CHILDREN * index + 1;
    int earliest = first;
    for (int child = first + 1; child < Math.min(first + CHILDREN, size); child++) {
      if (precedes(child, timers[earliest], deadlines[earliest])) {
        earliest = child;
      }
    }
    return earliest;
  }

  private boolean precedes(int index, Timer timer, long deadline) {
    return deadlines[index] < deadline
        || (deadlines[index] == deadline && timers[index].sequence < timer.sequence);
  }

  private void put(int index, Timer timer, long deadline) {
    timers[index] = timer;
    deadlines[index] = deadline;
  }

  /** Lets go of the slots past the end, and of the space that a burst left behind. */
  private void truncate(int oldSize) {
    Arrays.fill(timers, size, oldSize, null);
    if (timers.length > MIN_CAPACITY && size < timers.length / 8) {
      resize(Math.max(MIN_CAPACITY, size * 2));
    }
  }

  private void resize(int capacity) {
    timers = Arrays.copyOf(timers, capacity);
    deadlines = Arrays.copyOf(deadlines, capacity);
  }

  private static int parent(int index) {
    return (index - 1) / CHILDREN;
  }
}
