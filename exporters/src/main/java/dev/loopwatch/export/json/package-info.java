/** Events as JSON, in the format of recordings. */
@NullMarked
package dev.loopwatch.export.json;

import org.jspecify.annotations.NullMarked;
