/** Starts an agent, and wires its parts together. */
@NullMarked
package dev.loopwatch.agent;

import org.jspecify.annotations.NullMarked;
