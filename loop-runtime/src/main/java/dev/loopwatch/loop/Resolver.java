package dev.loopwatch.loop;

import java.net.InetAddress;
import java.util.List;

/** Finds a host's addresses for {@link WorkerPool#lookup}. It runs on the pool, so it may block. */
@FunctionalInterface
public interface Resolver {
  /**
   * Returns the addresses of {@code host}, best first.
   *
   * @throws Exception if there are none or the search failed
   */
  List<InetAddress> resolve(String host) throws Exception;
}
