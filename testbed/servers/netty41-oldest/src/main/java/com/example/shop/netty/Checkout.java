package com.example.shop.netty;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.shop.Order;
import com.example.shop.Reply;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;

/** Answers the requests of one connection. */
final class Checkout extends SimpleChannelInboundHandler<HttpRequest> {
  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
    Reply reply = Order.of(request.uri()).fill(context.executor());
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(reply.status()),
            Unpooled.wrappedBuffer(reply.text().getBytes(UTF_8)));
    HttpUtil.setContentLength(response, response.content().readableBytes());
    context
        .writeAndFlush(response)
        .addListener(
            HttpUtil.isKeepAlive(request)
                ? ChannelFutureListener.CLOSE_ON_FAILURE
                : ChannelFutureListener.CLOSE);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    context.close().addListener(closed -> System.err.println("connection lost: " + failure));
  }
}
