package com.example.shop.netty42;

import com.example.shop.Shop;
import com.example.shop.netty.NettyShop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringServerSocketChannel;

/**
 * The shop on Netty 4.2. The argument is {@code nio}, the default, {@code epoll} or {@code
 * io_uring}.
 */
public final class Netty42Shop {
  private Netty42Shop() {}

  public static void main(String[] args) throws InterruptedException {
    switch (args.length == 0 ? "nio" : args[0]) {
      case "nio" -> serve(NioIoHandler.newFactory(), NioServerSocketChannel.class);
      case "epoll" -> {
        if (!Epoll.isAvailable()) {
          Shop.unavailable("epoll", Epoll.unavailabilityCause());
        }
        serve(EpollIoHandler.newFactory(), EpollServerSocketChannel.class);
      }
      case "io_uring" -> {
        if (!IoUring.isAvailable()) {
          Shop.unavailable("io_uring", IoUring.unavailabilityCause());
        }
        serve(IoUringIoHandler.newFactory(), IoUringServerSocketChannel.class);
      }
      default -> throw new IllegalArgumentException("The transport is nio, epoll or io_uring.");
    }
  }

  private static void serve(IoHandlerFactory transport, Class<? extends ServerChannel> type)
      throws InterruptedException {
    NettyShop.serve(new MultiThreadIoEventLoopGroup(Shop.LOOPS, transport), type);
  }
}
