/** Where each framework is instrumented, and the weaver that adds the calls to the bridge. */
@NullMarked
package dev.loopwatch.agent.hook;

import org.jspecify.annotations.NullMarked;
