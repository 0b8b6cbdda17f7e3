/** The shop on gRPC. */
@NullMarked
package com.example.shop.grpc;

import org.jspecify.annotations.NullMarked;
