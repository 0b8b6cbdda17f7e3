/** The shop as a user of client libraries. */
@NullMarked
package com.example.shop.clients;

import org.jspecify.annotations.NullMarked;
