package dev.loopwatch.agent.pool;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The bundled loop's worker pool and its pool of worker loops. Both have a {@code JobQueue}, which
 * numbers its jobs and keeps lookups in a line of their own.
 */
final class BundledPools {
  private static final String LOOKUPS = "lookups";
  private static final String OTHERS = "others";
  private static final int PEEK_ATTEMPTS = 5;

  private final Registry registry;
  private final Fields fields;

  BundledPools(Registry registry, Fields fields) {
    this.registry = registry;
    this.fields = fields;
  }

  void submit(Object queue, Object job, long now) {
    Pool pool = poolOf(queue, now);
    if (pool != null) {
      String line = lineOf(job);
      int ahead = fields.require(queue, line, Collection.class).size() - 1;
      arrivals(pool, line).add(numberOf(job), ahead, now);
    }
  }

  void start(Object queue, Object job, long now) {
    Pool pool = poolOf(queue, now);
    if (pool != null) {
      long submitted = arrivals(pool, lineOf(job)).take(numberOf(job));
      registry.begin(pool, kindOf(job), Math.max(0, now - submitted), now);
    }
  }

  void cancel(Object queue, Object job) {
    Pool pool = registry.pool(queue);
    if (pool != null) {
      arrivals(pool, lineOf(job)).take(numberOf(job));
    }
  }

  void discover(Thread thread, long now) {
    boolean bundled = thread.getClass().getName().endsWith("loopwatch.loop.PoolThread");
    Object queue = bundled ? fields.get(thread, "queue") : null;
    if (queue != null) {
      registry.enlist(poolOf(queue, now), thread, (String) fields.get(thread, "kind"));
    }
  }

  private @Nullable Pool poolOf(Object queue, long now) {
    Pool pool = registry.pool(queue);
    return pool != null
        ? pool
        : registry.add(queue, new Source(fields.require(queue, "nextSequence", Long.class), now));
  }

  private static Arrivals arrivals(Pool pool, String line) {
    Source source = (Source) pool.source;
    return line.equals(LOOKUPS) ? source.lookups : source.others;
  }

  private String lineOf(Object job) {
    return kindOf(job).equals("lookup") ? LOOKUPS : OTHERS;
  }

  private String kindOf(Object job) {
    return fields.require(job, "kind", String.class);
  }

  private long numberOf(Object job) {
    return fields.require(job, "sequence", Long.class);
  }

  private final class Source implements Pool.Source {
    private final Arrivals lookups;
    private final Arrivals others;

    Source(long nextNumber, long now) {
      lookups = new Arrivals(nextNumber, now);
      others = new Arrivals(nextNumber, now);
    }

    @Override
    public int size(Object queue) {
      return fields.require(queue, "size", Integer.class);
    }

    @Override
    public Waiting waiting(Object queue, long now) {
      return peek(fields.require(queue, LOOKUPS, Collection.class), lookups, now)
          .plus(peek(fields.require(queue, OTHERS, Collection.class), others, now));
    }

    @Override
    public boolean isIdle(Object queue, Thread thread) {
      return fields.get(thread, "kind") == null;
    }

    /** The threads end with their pool, and not before. */
    @Override
    public boolean isClosed(Object queue, boolean hasThreads) {
      return !hasThreads;
    }

    /** Reads the head of a line without its lock, which can fail but does the line no harm. */
    private Waiting peek(Collection<?> line, Arrivals arrivals, long now) {
      for (int attempt = 0; attempt < PEEK_ATTEMPTS && !line.isEmpty(); attempt++) {
        try {
          Object head = line.iterator().next();
          if (head != null) {
            return new Waiting(line.size(), Math.max(0, now - arrivals.timeOf(numberOf(head))));
          }
        } catch (ConcurrentModificationException | NoSuchElementException changed) {
          // The next attempt sees the new head.
        }
      }
      return new Waiting(line.size(), 0);
    }
  }
}
