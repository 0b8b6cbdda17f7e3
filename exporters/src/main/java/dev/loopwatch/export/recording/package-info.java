/** Writes events to a rotating file, and reads them back. */
@NullMarked
package dev.loopwatch.export.recording;

import org.jspecify.annotations.NullMarked;
