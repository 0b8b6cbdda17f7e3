package com.example.shop.clients;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.example.faults.Faults;
import com.example.shop.Shop;
import io.netty.channel.DefaultEventLoop;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * {@link ClientShop}, beside threads that run tasks or select and yet are no loops. They are all
 * free to sleep, and do so over and over. Each round ends with the line {@code slept}.
 */
public final class Bystanders {
  private static final int ROUNDS = 100;

  private Bystanders() {}

  public static void main(String[] args)
      throws IOException, InterruptedException, ExecutionException {
    ClientShop.main(args);
    ExecutorService plain = Executors.newCachedThreadPool();
    // Bound and never listening: the port refuses connections, and no other process can take it.
    try (Socket broker = new Socket()) {
      broker.bind(Shop.ANY_PORT);
      try (KafkaConsumer<String, String> consumer = consumerOf(broker.getLocalPort())) {
        consumer.subscribe(List.of("orders"));
        for (int i = 0; i < ROUNDS; i++) {
          round(plain, consumer);
          System.out.println("slept");
        }
      }
    }
  }

  private static void round(ExecutorService plain, KafkaConsumer<String, String> consumer)
      throws InterruptedException, ExecutionException {
    DefaultEventLoop local = new DefaultEventLoop();
    DefaultEventExecutor executor = new DefaultEventExecutor();
    List<Future<?>> naps = new ArrayList<>();
    for (ExecutorService service : List.of(plain, local, executor, GlobalEventExecutor.INSTANCE)) {
      naps.add(service.submit(Bystanders::nap));
    }
    naps.add(plain.submit(Bystanders::selectOnce));
    // These run as part of the shutdown, the way that the tasks of a real loop always do.
    naps.add(local.submit(Bystanders::nap));
    naps.add(local.shutdownGracefully(0, 10_000, MILLISECONDS));
    naps.add(executor.shutdownGracefully(0, 10_000, MILLISECONDS));
    consumer.poll(Duration.ofMillis(100));
    nap();
    for (Future<?> nap : naps) {
      nap.get();
    }
  }

  private static KafkaConsumer<String, String> consumerOf(int port) {
    return new KafkaConsumer<>(
        Map.of("bootstrap.servers", Shop.HOST + ":" + port, "group.id", "shop"),
        new StringDeserializer(),
        new StringDeserializer());
  }

  private static String selectOnce() throws IOException {
    try (Selector selector = Selector.open()) {
      selector.select(10);
      return nap();
    }
  }

  private static String nap() {
    return Faults.run("sleep:300", Runnable::run);
  }
}
