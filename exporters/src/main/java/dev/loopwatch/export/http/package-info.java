/** What the exporters that call a receiver share. */
@NullMarked
package dev.loopwatch.export.http;

import org.jspecify.annotations.NullMarked;
