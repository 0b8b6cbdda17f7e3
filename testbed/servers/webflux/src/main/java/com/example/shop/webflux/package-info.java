/** The shop on Spring Boot WebFlux. */
@NullMarked
package com.example.shop.webflux;

import org.jspecify.annotations.NullMarked;
