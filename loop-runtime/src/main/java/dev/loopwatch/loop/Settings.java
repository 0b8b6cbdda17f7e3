package dev.loopwatch.loop;

import java.util.function.LongSupplier;

/** What a {@link LoopBuilder} settled on. The clock gives nanoseconds. */
record Settings(
    String name, int poolSize, Resolver resolver, long maxUnsentBytes, LongSupplier clock) {}
