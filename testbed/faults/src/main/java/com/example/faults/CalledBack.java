package com.example.faults;

import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.ContextBase;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BinaryOperator;
import org.mindrot.jbcrypt.BCrypt;

/** Faults in code that a library or a proxy calls, and behind a method reference. */
final class CalledBack {
  static final List<Fault> FAULTS =
      List.of(
          Fault.of("serializer", "wait", (millis, loop) -> serialize(Deadline.in(millis))),
          Fault.of("appender", "wait", (millis, loop) -> log(Deadline.in(millis))),
          Fault.of("proxy", "sleep", (millis, loop) -> callThroughProxy(millis)),
          Fault.of("method-reference", "cpu", (millis, loop) -> hashAll(Deadline.in(millis))));

  private CalledBack() {}

  private static void serialize(Deadline end) throws IOException {
    CompletableFuture<String> price = new CompletableFuture<>();
    end.then(() -> price.complete("42"));
    new ObjectMapper().writeValueAsBytes(List.of(new LazyPrice(price)));
  }

  private static void log(Deadline end) {
    ThrottledAppender appender = new ThrottledAppender();
    appender.setContext(new ContextBase());
    appender.start();
    end.then(appender.room::release);
    appender.doAppend("entry");
  }

  private static void callThroughProxy(long millis) throws Exception {
    Callable<Long> target =
        () -> {
          Thread.sleep(millis); // blame: proxy
          return millis;
        };
    InvocationHandler passOn = (proxy, method, arguments) -> method.invoke(target, arguments);
    Class<?>[] types = {Callable.class};
    ((Callable<?>) Proxy.newProxyInstance(CalledBack.class.getClassLoader(), types, passOn)).call();
  }

  private static String hashAll(Deadline end) {
    BinaryOperator<String> hash = BCrypt::hashpw;
    String salt = BCrypt.gensalt(5);
    while (end.ahead()) {
      salt = hash.apply("correct horse", salt); // blame: method-reference
    }
    return salt;
  }

  record LazyPrice(CompletableFuture<String> price) {
    @JsonValue
    String text() {
      return price.join(); // blame: serializer
    }
  }

  private static final class ThrottledAppender extends AppenderBase<String> {
    final Semaphore room = new Semaphore(0);

    @Override
    protected void append(String entry) {
      room.acquireUninterruptibly(); // blame: appender
    }
  }
}
