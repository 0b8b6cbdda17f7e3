/**
 * A single-threaded event loop with timers, promises, sockets and a worker pool. Start at {@link
 * dev.loopwatch.loop.EventLoop}.
 *
 * <p>Everything here belongs to one loop. Unless its documentation says otherwise, a method must be
 * called on that loop's thread, and throws {@link java.lang.IllegalStateException} on any other.
 */
@NullMarked
package dev.loopwatch.loop;

import org.jspecify.annotations.NullMarked;
