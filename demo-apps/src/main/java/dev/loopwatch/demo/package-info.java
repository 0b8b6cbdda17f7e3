/** The command that starts a scenario, drives its load and prints what its client felt. */
@NullMarked
package dev.loopwatch.demo;

import org.jspecify.annotations.NullMarked;
