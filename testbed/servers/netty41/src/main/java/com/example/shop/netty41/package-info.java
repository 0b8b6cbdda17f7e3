/** The shop on the newest Netty 4.1. */
@NullMarked
package com.example.shop.netty41;

import org.jspecify.annotations.NullMarked;
