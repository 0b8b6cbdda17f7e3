package dev.loopwatch.benchmarks.runtime;

import dev.loopwatch.loop.EventLoop;
import dev.loopwatch.loop.TcpServer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * TCP echo on the bundled loop and on Netty's NIO transport, one thread each. The servers take
 * turns in short slices, and a second Netty server shows how far two equals differ.
 */
public final class BesideNetty {
  private static final Duration SLICE = Duration.ofMillis(100);
  private static final int WARM_UP_ROUNDS = 6;
  private static final int ROUNDS = 27;

  private BesideNetty() {}

  /** Takes no arguments. */
  public static void main(String[] arguments) throws IOException {
    EventLoopGroup group = new NioEventLoopGroup(2);
    EventLoop loop = EventLoop.create();
    try {
      CompletableFuture<InetSocketAddress> own = new CompletableFuture<>();
      CompletableFuture<?> ended =
          loop.start(
              started ->
                  own.complete(
                      TcpServer.listen(started, 0, socket -> socket.onData(socket::write))
                          .address()));
      CompletableFuture.anyOf(own, ended).join();
      List<InetSocketAddress> servers =
          List.of(startNetty(group.next()), own.join(), startNetty(group.next()));
      System.out.printf(
          "Java %s: median (min to max) of %d slices of %d ms%n",
          Runtime.version(), ROUNDS, SLICE.toMillis());
      System.out.printf(
          "%-26s%-32s%-24s%s%n",
          "connections x bytes", "Netty, round trips/s", "loop-runtime / Netty", "Netty / Netty");
      compare(servers, 64, 64);
      compare(servers, 1, 64);
      compare(servers, 64, 1024);
      compare(servers, 16, 16 * 1024);
    } finally {
      loop.stop();
      group.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }
  }

  private static void compare(List<InetSocketAddress> servers, int connections, int bytes)
      throws IOException {
    List<EchoClient> clients = new ArrayList<>();
    for (InetSocketAddress server : servers) {
      clients.add(new EchoClient(server, connections, bytes));
    }
    double[][] rates = new double[clients.size()][ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (int turn = 0; turn < clients.size(); turn++) {
        int server = Math.floorMod(round + turn, clients.size());
        rates[server][Math.max(0, round)] = clients.get(server).run(SLICE);
      }
    }
    for (EchoClient client : clients) {
      client.close();
    }
    System.out.printf(
        "%-26s%-32s%-24s%s%n",
        connections + " x " + bytes,
        Rates.of(rates[0]).format("%,.0f"),
        ratios(rates[1], rates[0]).format("%.2f"),
        ratios(rates[2], rates[0]).format("%.2f"));
  }

  private static Rates ratios(double[] rates, double[] base) {
    return Rates.of(
        IntStream.range(0, ROUNDS).mapToDouble(round -> rates[round] / base[round]).toArray());
  }

  private static InetSocketAddress startNetty(EventLoopGroup thread) {
    return (InetSocketAddress)
        new ServerBootstrap()
            .group(thread)
            .channel(NioServerSocketChannel.class)
            .childHandler(new Echo())
            .bind(InetAddress.getLoopbackAddress(), 0)
            .syncUninterruptibly()
            .channel()
            .localAddress();
  }

  @ChannelHandler.Sharable
  private static final class Echo extends ChannelInboundHandlerAdapter {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The void promise has no outcome to wait for.
    public void channelRead(ChannelHandlerContext context, Object message) {
      context.write(message, context.voidPromise());
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      context.flush();
    }
  }
}
