/** An event loop in the style of libuv that runs callbacks in Node's order. */
@SuppressWarnings("requires-automatic") // HdrHistogram ships no module descriptor.
module dev.loopwatch.loop {
  requires HdrHistogram;
  requires static transitive org.jspecify;

  exports dev.loopwatch.loop;
}
