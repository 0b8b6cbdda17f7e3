package com.example.shop.vertx;

import com.example.shop.Order;
import com.example.shop.Reply;
import com.example.shop.Shop;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Promise;
import io.vertx.core.Verticle;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The shop on Vert.x. {@code /work} also takes {@code ordered=true}. */
public final class VertxShop extends AbstractVerticle {
  /** Servers that ask for the same negative port share a free one. */
  private static final int SHARED_FREE_PORT = -1;

  private final CompletableFuture<Integer> port;

  private VertxShop(CompletableFuture<Integer> port) {
    this.port = port;
  }

  public static void main(String[] args) {
    CompletableFuture<Integer> port = new CompletableFuture<>();
    Supplier<Verticle> shops = () -> new VertxShop(port);
    Vertx.vertx(new VertxOptions().setEventLoopPoolSize(Shop.LOOPS).setWorkerPoolSize(Shop.WORKERS))
        .deployVerticle(shops, new DeploymentOptions().setInstances(Shop.LOOPS))
        .toCompletionStage()
        .toCompletableFuture()
        .join();
    Shop.open(port.join());
  }

  @Override
  public void start(Promise<Void> started) {
    vertx
        .createHttpServer()
        .requestHandler(this::handle)
        .listen(SHARED_FREE_PORT, Shop.HOST)
        .onFailure(started::fail)
        .onSuccess(
            server -> {
              port.complete(server.actualPort());
              started.complete();
            });
  }

  private void handle(HttpServerRequest request) {
    Order order = Order.of(request.uri());
    if (order.isWork()) {
      boolean ordered = Boolean.parseBoolean(order.query().get("ordered"));
      context.executeBlocking(order::work, ordered).onSuccess(reply -> send(request, reply));
    } else {
      send(request, order.fill(task -> context.runOnContext(nothing -> task.run())));
    }
  }

  private static void send(HttpServerRequest request, Reply reply) {
    request.response().setStatusCode(reply.status()).end(reply.text());
  }
}
