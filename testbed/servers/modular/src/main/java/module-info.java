/** A modular application. The code that it shares with the other shops has no descriptor. */
@SuppressWarnings("requires-automatic")
module com.example.store {
  requires static org.jspecify;
  requires netty41.oldest;
  requires shop;
  requires io.netty.transport;
}
