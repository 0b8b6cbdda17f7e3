package com.example.shop.netty42;

import com.example.shop.netty.Shifts;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import java.util.concurrent.ExecutionException;

/** {@link Shifts} on the transport of Netty 4.2 that the argument names. */
public final class Netty42Shifts {
  private Netty42Shifts() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Transport transport = Transport.named(args[0]);
    new Shifts(on -> new MultiThreadIoEventLoopGroup(1, on, transport.handlers())).run();
  }
}
