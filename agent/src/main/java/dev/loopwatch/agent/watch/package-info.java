/** What each loop writes of itself, and the watchdog that reads it from outside. */
@NullMarked
package dev.loopwatch.agent.watch;

import org.jspecify.annotations.NullMarked;
