/** The entry points, the private class loader and the bridge. They use the JDK alone. */
@NullMarked
package dev.loopwatch.agent.launch;

import org.jspecify.annotations.NullMarked;
