package dev.loopwatch.demo.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.loopwatch.demo.http.Request;
import dev.loopwatch.demo.http.Router;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** An import takes a large JSON array of orders, and adds them up. */
final class Json implements Service {
  private static final String ORDER =
      "{\"id\":7,\"cents\":1250,\"lines\":[{\"n\":1,\"kg\":0.25},{\"n\":3,\"kg\":1.5}],\"to\":{}}";
  private static final ObjectReader ORDERS = new ObjectMapper().readerFor(JsonNode.class);

  private final EventLoop loop = EventLoop.create();
  private final boolean fixed;
  private final byte[] upload;

  Json(boolean fixed) throws IOException {
    this.fixed = fixed;
    // Not more: a collection copies the body, and that pause would stall the fixed service too.
    int orders =
        Sizing.proportional(
            Duration.ofMillis(160), size -> atOnce(new ByteArrayInputStream(upload(size))));
    upload = upload(Math.min(orders, Router.MAX_BODY_BYTES / 2 / ORDER.length()));
  }

  @Override
  public Server start() {
    return Server.on(loop, () -> Map.of("/import", this::importOrders));
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(Traffic.HEALTH, Traffic.post("/import", upload, Duration.ofSeconds(1)));
  }

  private void importOrders(Request request) throws IOException {
    if (fixed) {
      inSlices(request);
    } else {
      request.reply(atOnce(request.body()));
    }
  }

  private static String atOnce(InputStream body) throws IOException {
    Totals totals = new Totals();
    ORDERS.<JsonNode>readValues(body).forEachRemaining(totals::add); // blocks
    return totals.toString();
  }

  /** The iterator parses one order at a time, so the parsing is sliced too. */
  private void inSlices(Request request) throws IOException {
    Totals totals = new Totals();
    Iterator<JsonNode> orders = ORDERS.readValues(request.body());
    request.reply(loop.forEachInSlices(() -> orders, totals::add).then(done -> totals.toString()));
  }

  private static byte[] upload(int orders) {
    return ("[" + (ORDER + ",").repeat(orders - 1) + ORDER + "]").getBytes(UTF_8);
  }

  private static final class Totals {
    private long orders;
    private long cents;

    void add(JsonNode order) {
      orders++;
      cents += order.path("cents").asLong();
    }

    @Override
    public String toString() {
      return orders + " orders, " + cents + " cents";
    }
  }
}
