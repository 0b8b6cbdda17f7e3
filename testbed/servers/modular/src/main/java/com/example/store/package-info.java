/** The main class of a module that exports nothing. */
@NullMarked
package com.example.store;

import org.jspecify.annotations.NullMarked;
