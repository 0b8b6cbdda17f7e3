package dev.loopwatch.demo.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import dev.loopwatch.loop.Promise;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One request, and the way to answer it. Only its loop's thread may use it. */
public final class Request {
  private final Channel channel;
  private final QueryStringDecoder target;

  /** Kept in the pieces that it came in, as joining a large body would itself block the loop. */
  private final List<InputStream> body = new ArrayList<>();

  private long bodyBytes;

  Request(Channel channel, HttpRequest head) {
    this.channel = channel;
    this.target = new QueryStringDecoder(head.uri());
  }

  public String text(String parameter, String fallback) {
    return target.parameters().getOrDefault(parameter, List.of(fallback)).get(0);
  }

  /** Returns a parameter that is a count, or 1 if it is absent. */
  public int count(String parameter) {
    String text = text(parameter, "1");
    if (!text.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(parameter + " must be from 1 to 999999999");
    }
    return Integer.parseInt(text);
  }

  public InputStream body() {
    return new SequenceInputStream(Collections.enumeration(body));
  }

  public void reply(String text) {
    reply(HttpResponseStatus.OK, text);
  }

  /** Answers with the promise's text, or with its failure. */
  public void reply(Promise<String> answer) {
    answer.thenAccept(this::reply).onError(this::fail);
  }

  void reply(HttpResponseStatus status, String text) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer((text + "\n").getBytes(UTF_8)));
    response.headers().set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8");
    HttpUtil.setContentLength(response, response.content().readableBytes());
    // After an error the rest of the request may be unread, so the connection ends.
    HttpUtil.setKeepAlive(response, status.equals(HttpResponseStatus.OK));
    channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }

  void fail(Throwable failure) {
    // Jackson's iterators wrap what they throw.
    if (failure instanceof IllegalArgumentException
        || failure instanceof JacksonException
        || failure.getCause() instanceof JacksonException) {
      reply(HttpResponseStatus.BAD_REQUEST, String.valueOf(failure.getMessage()));
    } else {
      reply(HttpResponseStatus.INTERNAL_SERVER_ERROR, failure.toString());
    }
  }

  String path() {
    return target.rawPath();
  }

  /** Adds to the body, and returns its length so far. */
  long append(byte[] piece) {
    body.add(new ByteArrayInputStream(piece));
    bodyBytes += piece.length;
    return bodyBytes;
  }
}
