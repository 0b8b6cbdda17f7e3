/** The shop on Netty, in the API that all its versions share. */
@NullMarked
package com.example.shop.netty;

import org.jspecify.annotations.NullMarked;
