/** The shop on Undertow. */
@NullMarked
package com.example.shop.undertow;

import org.jspecify.annotations.NullMarked;
