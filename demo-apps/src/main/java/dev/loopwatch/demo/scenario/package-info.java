/** One small service for each classic fault, with the fix beside it. */
@NullMarked
package dev.loopwatch.demo.scenario;

import org.jspecify.annotations.NullMarked;
