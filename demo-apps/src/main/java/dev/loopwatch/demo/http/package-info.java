/** Just enough HTTP for the demos: Netty's codec, on the bundled loop or on Netty's own. */
@NullMarked
package dev.loopwatch.demo.http;

import org.jspecify.annotations.NullMarked;
