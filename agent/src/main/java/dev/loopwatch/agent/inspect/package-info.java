/**
 * Gathers evidence from the JVM and the operating system. Each class works, with less to tell,
 * where {@code java.management}, {@code jdk.management} or {@code /proc} is missing.
 */
@NullMarked
package dev.loopwatch.agent.inspect;

import org.jspecify.annotations.NullMarked;
