/** The shop on the bundled loop. */
@NullMarked
package com.example.shop.bundled;

import org.jspecify.annotations.NullMarked;
