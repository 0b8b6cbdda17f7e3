package dev.loopwatch.loop;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Settings for a new loop, from {@link EventLoop#builder}. Worker loops inherit them. */
public final class LoopBuilder {
  private static final String POOL_SIZE_VARIABLE = "UV_THREADPOOL_SIZE";
  private static final int DEFAULT_POOL_SIZE = 4;
  private static final int MAX_POOL_SIZE = 1024;

  private String name = "loop";
  private @Nullable Integer poolSize;
  private Resolver resolver = host -> List.of(InetAddress.getAllByName(host));
  private long maxUnsentBytes = Runtime.getRuntime().maxMemory() / 4;
  private LongSupplier clock = System::nanoTime;

  LoopBuilder() {}

  /** Names the thread of {@link EventLoop#start} and prefixes the others. The default is "loop". */
  public LoopBuilder name(String name) {
    this.name = requireNonNull(name, "name");
    return this;
  }

  /**
   * Sets the number of pool threads, from 1 to 1024, in place of {@code UV_THREADPOOL_SIZE} or 4.
   */
  public LoopBuilder poolSize(int threads) {
    poolSize = checkedPoolSize("The pool size", threads);
    return this;
  }

  /** Replaces the system's resolver, for lookups and for connections by host name. */
  public LoopBuilder resolver(Resolver resolver) {
    this.resolver = requireNonNull(resolver, "resolver");
    return this;
  }

  /**
   * Limits what the loop's TCP sockets together may hold for peers that read slowly. Past it, the
   * socket that holds the most fails. The default is a quarter of the maximum heap. Each worker
   * loop has a limit of its own, so lower it if several loops serve.
   */
  public LoopBuilder maxUnsentBytes(long bytes) {
    if (bytes <= 0) {
      throw new IllegalArgumentException("maxUnsentBytes must be positive, not " + bytes);
    }
    maxUnsentBytes = bytes;
    return this;
  }

  LoopBuilder clock(LongSupplier nanos) {
    clock = nanos;
    return this;
  }

  /**
   * Returns a loop that is not yet running.
   *
   * @throws IllegalArgumentException if {@code UV_THREADPOOL_SIZE} applies and is not a number from
   *     1 to 1024
   */
  public EventLoop build() {
    int threads = poolSize != null ? poolSize : parsePoolSize(System.getenv(POOL_SIZE_VARIABLE));
    return new EventLoop(new Settings(name, threads, resolver, maxUnsentBytes, clock), null);
  }

  static int parsePoolSize(@Nullable String text) {
    if (text == null || text.isBlank()) {
      return DEFAULT_POOL_SIZE;
    }
    try {
      return checkedPoolSize(POOL_SIZE_VARIABLE, Integer.parseInt(text.strip()));
    } catch (NumberFormatException e) {
      throw badPoolSize(POOL_SIZE_VARIABLE, "\"" + text + "\"");
    }
  }

  static int checkedPoolSize(String what, int threads) {
    if (threads < 1 || threads > MAX_POOL_SIZE) {
      throw badPoolSize(what, String.valueOf(threads));
    }
    return threads;
  }

  private static IllegalArgumentException badPoolSize(String what, String value) {
    return new IllegalArgumentException(
        what + " must be a whole number from 1 to " + MAX_POOL_SIZE + ", not " + value);
  }
}
