package com.example.store;

import com.example.shop.Shop;
import com.example.shop.netty.NettyShop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;

/** The shop in named modules. */
public final class Store {
  private Store() {}

  public static void main(String[] args) throws InterruptedException {
    NettyShop.serve(
        new MultiThreadIoEventLoopGroup(Shop.LOOPS, NioIoHandler.newFactory()),
        NioServerSocketChannel.class);
  }
}
