/** Judges the alert rules over trailing windows of intervals. It reads no clock. */
@NullMarked
package dev.loopwatch.agent.alert;

import org.jspecify.annotations.NullMarked;
