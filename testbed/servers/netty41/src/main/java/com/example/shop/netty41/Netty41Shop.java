package com.example.shop.netty41;

import com.example.shop.Shop;
import com.example.shop.netty.NettyShop;
import io.netty.incubator.channel.uring.IOUring;
import io.netty.incubator.channel.uring.IOUringEventLoopGroup;
import io.netty.incubator.channel.uring.IOUringServerSocketChannel;

/** {@link NettyShop}, which here also takes the argument {@code io_uring}. */
public final class Netty41Shop {
  private Netty41Shop() {}

  public static void main(String[] args) throws InterruptedException {
    if (args.length == 0 || !args[0].equals("io_uring")) {
      NettyShop.main(args);
    } else if (IOUring.isAvailable()) {
      NettyShop.serve(new IOUringEventLoopGroup(Shop.LOOPS), IOUringServerSocketChannel.class);
    } else {
      Shop.unavailable("io_uring", IOUring.unavailabilityCause());
    }
  }
}
