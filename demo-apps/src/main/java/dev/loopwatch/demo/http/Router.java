package dev.loopwatch.demo.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives one connection's requests to their routes. Every service also has {@code /health}. */
public final class Router extends SimpleChannelInboundHandler<HttpObject> {
  public static final int MAX_BODY_BYTES = 64 << 20;

  private static final int REHEARSALS = 200;

  private final Map<String, Route> routes;
  private @Nullable Request reading;

  private Router(Map<String, Route> routes) {
    this.routes = routes;
  }

  /** Runs requests through the codec on the calling thread, to load and compile it. */
  public static void rehearse() {
    byte[] request = "POST /?n=1 HTTP/1.1\r\nContent-Length: 1\r\n\r\nx".getBytes(US_ASCII);
    for (int i = 0; i < REHEARSALS; i++) {
      EmbeddedChannel channel = new EmbeddedChannel();
      install(channel, Map.of("/", echo -> echo.reply("n is " + echo.count("n"))));
      channel.writeInbound(channel.alloc().ioBuffer().writeBytes(request));
      channel.finishAndReleaseAll();
    }
  }

  static void install(Channel channel, Map<String, Route> routes) {
    channel
        .pipeline()
        .addLast(
            new HttpServerCodec(),
            new HttpServerKeepAliveHandler(),
            new HttpServerExpectContinueHandler(),
            new Router(routes));
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
    if (part instanceof HttpRequest head) {
      reading = new Request(context.channel(), head);
    }
    Request request = reading;
    if (request == null) {
      return;
    }
    if (part.decoderResult().isFailure()) {
      reading = null;
      request.reply(HttpResponseStatus.BAD_REQUEST, "This is not HTTP.");
    } else if (part instanceof HttpContent piece
        && request.append(ByteBufUtil.getBytes(piece.content())) > MAX_BODY_BYTES) {
      reading = null;
      request.reply(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "A body may have up to 64 MiB.");
    } else if (part instanceof LastHttpContent) {
      reading = null;
      dispatch(request);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
  public void exceptionCaught(ChannelHandlerContext context, Throwable peerIsGone) {
    context.close();
  }

  private void dispatch(Request request) {
    Route route = routes.get(request.path());
    try {
      if (route != null) {
        route.handle(request);
      } else if (request.path().equals("/health")) {
        request.reply("ok");
      } else {
        request.reply(
            HttpResponseStatus.NOT_FOUND, "Try /health or " + new TreeSet<>(routes.keySet()));
      }
    } catch (Exception failure) {
      request.fail(failure);
    }
  }
}
