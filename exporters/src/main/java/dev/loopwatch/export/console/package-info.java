/** Prints stalls and alerts on stderr, at a rate that a log can bear. */
@NullMarked
package dev.loopwatch.export.console;

import org.jspecify.annotations.NullMarked;
