package dev.loopwatch.benchmarks.cost;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.concurrent.TimeUnit;

/** Hello world on Vert.x. The argument says whether its checker is tuned to see 50 ms, or off. */
public final class VertxHello {
  private VertxHello() {}

  public static void main(String[] arguments) {
    // The checker has no switch, so "off" is one look a day.
    long every = Boolean.parseBoolean(arguments[0]) ? 10 : TimeUnit.DAYS.toMillis(1);
    VertxOptions options =
        new VertxOptions()
            .setEventLoopPoolSize(1)
            .setBlockedThreadCheckInterval(every)
            .setMaxEventLoopExecuteTime(TimeUnit.MILLISECONDS.toNanos(50))
            .setWarningExceptionTime(TimeUnit.MILLISECONDS.toNanos(50));
    options.getFileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false);
    Vertx.vertx(options)
        .createHttpServer()
        .requestHandler(request -> request.response().end(NettyHello.BODY))
        .listen(0, "127.0.0.1")
        .onSuccess(
            server -> System.out.println("listening on http://127.0.0.1:" + server.actualPort()));
  }
}
