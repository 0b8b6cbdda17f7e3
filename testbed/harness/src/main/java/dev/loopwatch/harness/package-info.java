/**
 * Forks JVMs with the real loopwatch.jar, and reads what they print and record.
 *
 * <pre>{@code
 * Recording recording = Recording.in(directory);
 * try (RunningServer shop = Server.NETTY_41.start(fork -> fork.agent(recording.option()))) {
 *   shop.run("sleep");
 *   JsonNode stall = recording.awaitStall("sleep");
 *   Child status = Fork.loopwatch("status", shop.pid()).run();
 * }
 * }</pre>
 */
@NullMarked
package dev.loopwatch.harness;

import org.jspecify.annotations.NullMarked;
