/** What the agent costs a service, against no agent and beside its peers. Linux only. */
@NullMarked
package dev.loopwatch.benchmarks.cost;

import org.jspecify.annotations.NullMarked;
