/** The speed of the bundled loop, beside Node's and Netty's in the same run. */
@NullMarked
package dev.loopwatch.benchmarks.runtime;

import org.jspecify.annotations.NullMarked;
