/** Samples in, cause and culprit out. Everything here is a pure function. */
@NullMarked
package dev.loopwatch.agent.diagnose;

import org.jspecify.annotations.NullMarked;
