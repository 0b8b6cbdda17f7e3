package com.example.shop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;

/** The shop on a selector loop of its own. loopwatch needs {@code loops=shop-selector} for it. */
public final class SelectorShop {
  private final Selector selector = Selector.open();
  private final ServerSocketChannel server = ServerSocketChannel.open().bind(Shop.ANY_PORT);
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final ByteBuffer buffer = ByteBuffer.allocate(4096);

  private SelectorShop() throws IOException {
    server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
  }

  public static void main(String[] args) throws IOException {
    SelectorShop shop = new SelectorShop();
    new Thread(shop::loop, "shop-selector").start();
    Shop.open(shop.server.socket().getLocalPort());
  }

  private void loop() {
    while (selector.isOpen()) {
      try {
        selector.select();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      selector.selectedKeys().forEach(this::handle);
      selector.selectedKeys().clear();
      while (!tasks.isEmpty()) {
        tasks.remove().run();
      }
    }
  }

  private void handle(SelectionKey key) {
    try {
      if (key.channel() instanceof SocketChannel client) {
        serve(client, (Wire) key.attachment());
      } else {
        server
            .accept()
            .configureBlocking(false)
            .register(selector, SelectionKey.OP_READ, new Wire());
      }
    } catch (IOException e) {
      System.err.println(e);
    }
  }

  private void serve(SocketChannel client, Wire wire) throws IOException {
    boolean finished = true;
    try {
      if (client.read(buffer.clear()) >= 0) {
        Optional<Order> order = wire.read(buffer.flip());
        finished = order.isPresent();
        if (finished) {
          client.write(Wire.write(order.get().fill(tasks::add)));
        }
      }
    } finally {
      if (finished) {
        client.close();
      }
    }
  }
}
