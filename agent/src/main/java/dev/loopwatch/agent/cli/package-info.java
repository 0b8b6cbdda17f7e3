/** The commands of {@code java -jar loopwatch.jar}. None of this runs in the watched JVM. */
@NullMarked
package dev.loopwatch.agent.cli;

import org.jspecify.annotations.NullMarked;
