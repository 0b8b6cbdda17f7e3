package dev.loopwatch.checks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Takes a webhook's posts on loopback, at a URL that holds {@link #SECRET}. */
final class WebhookReceiver implements AutoCloseable {
  static final String SECRET = "s3cret";

  private final List<JsonNode> posts = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  WebhookReceiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/hook/" + SECRET,
        exchange -> {
          posts.add(new ObjectMapper().readTree(exchange.getRequestBody()));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
  }

  /** Returns the agent option that posts here. */
  String option() {
    int port = server.getAddress().getPort();
    return "webhook=http://ann:"
        + SECRET
        + "@127.0.0.1:"
        + port
        + "/hook/"
        + SECRET
        + "?k="
        + SECRET;
  }

  List<JsonNode> posts() {
    return posts;
  }

  List<JsonNode> postsWith(String field, String value) {
    return posts.stream().filter(post -> post.path(field).asText().equals(value)).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
