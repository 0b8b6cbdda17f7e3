/** Runs known faults on real servers, and counts how often loopwatch's verdict is right. */
@NullMarked
package dev.loopwatch.benchmarks.scorecard;

import org.jspecify.annotations.NullMarked;
