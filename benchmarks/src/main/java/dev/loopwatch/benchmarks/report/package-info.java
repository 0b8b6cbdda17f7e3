/** How the report command copes with a large recording. */
@NullMarked
package dev.loopwatch.benchmarks.report;

import org.jspecify.annotations.NullMarked;
