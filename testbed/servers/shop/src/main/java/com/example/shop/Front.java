package com.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Takes plain HTTP requests, on threads of its own, for a loop that can't be sent them. */
public final class Front {
  private Front() {}

  /** Hands each path and query to {@code forward}, which may block, and returns the port. */
  public static int listen(Function<String, Reply> forward) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server = HttpServer.create(Shop.ANY_PORT, 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext(
        "/", exchange -> send(exchange, forward.apply(exchange.getRequestURI().toString())));
    server.start();
    return server.getAddress().getPort();
  }

  private static void send(HttpExchange exchange, Reply reply) throws IOException {
    try (exchange) {
      byte[] body = reply.text().getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
