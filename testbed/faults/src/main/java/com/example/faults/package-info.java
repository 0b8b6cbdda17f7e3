/**
 * Application code that blocks a loop in known ways. The line that deserves the blame for a fault
 * ends in a comment that names it, which {@link com.example.faults.Expected} reads.
 */
@NullMarked
package com.example.faults;

import org.jspecify.annotations.NullMarked;
