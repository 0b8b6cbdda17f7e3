/** Measures the worker pools of event-loop frameworks: queue wait, run time and saturation. */
@NullMarked
package dev.loopwatch.agent.pool;

import org.jspecify.annotations.NullMarked;
