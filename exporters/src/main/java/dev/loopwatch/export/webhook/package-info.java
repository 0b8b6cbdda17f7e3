/** Posts alerts to a URL. */
@NullMarked
package dev.loopwatch.export.webhook;

import org.jspecify.annotations.NullMarked;
