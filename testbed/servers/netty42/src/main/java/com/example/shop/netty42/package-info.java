/** The shop on the I/O handlers of Netty 4.2. */
@NullMarked
package com.example.shop.netty42;

import org.jspecify.annotations.NullMarked;
