/**
 * A single-threaded event loop with timers, promises, sockets and a worker pool. Start at {@link
 * dev.loopwatch.loop.EventLoop}.
 *
 * <ul>
 *   <li>Network: {@link dev.loopwatch.loop.TcpServer}, {@link dev.loopwatch.loop.TcpSocket} and
 *       {@link dev.loopwatch.loop.UdpSocket}.
 *   <li>Files and other blocking work: {@link dev.loopwatch.loop.WorkerPool}.
 *   <li>Computing: {@link dev.loopwatch.loop.WorkerLoopPool} and {@link dev.loopwatch.loop.Worker}.
 *   <li>Health checks: {@link dev.loopwatch.loop.DelayMonitor} and {@link
 *       dev.loopwatch.loop.Utilization}.
 * </ul>
 *
 * <p>Everything here belongs to one loop. Unless its documentation says otherwise, a method must be
 * called on that loop's thread, and throws {@link java.lang.IllegalStateException} on any other.
 */
@NullMarked
package dev.loopwatch.loop;

import org.jspecify.annotations.NullMarked;
