/** The events that the agent emits, and the queue that carries them to an exporter. */
@NullMarked
package dev.loopwatch.export;

import org.jspecify.annotations.NullMarked;
