/** The shop on Vert.x, in the API that 4.5 and 5 share. */
@NullMarked
package com.example.shop.vertx;

import org.jspecify.annotations.NullMarked;
