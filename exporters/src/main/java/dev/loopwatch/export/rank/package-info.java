/** Ranks culprits by the time that they blocked, for the console and the live view. */
@NullMarked
package dev.loopwatch.export.rank;

import org.jspecify.annotations.NullMarked;
