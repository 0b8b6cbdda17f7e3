/** A service that misbehaves on request, less the framework that carries it. */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;
