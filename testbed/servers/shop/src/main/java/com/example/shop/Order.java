package com.example.shop;

import com.example.faults.Faults;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;

/**
 * One request. Each is answered with the name of the thread that served it.
 *
 * <ul>
 *   <li>{@code /} does nothing.
 *   <li>{@code /run?fault=NAME} runs a fault in the I/O callback.
 *   <li>{@code /task?fault=NAME} queues it as a task on the loop, and answers at once.
 *   <li>{@code /work?fault=NAME} runs it on the worker pool, where the framework has one.
 * </ul>
 *
 * <p>With {@code &announce}, the shop prints a line just before the fault starts.
 */
public record Order(String path, Map<String, String> query) {

  /** Reads a path and query, such as {@code /run?fault=sleep}. */
  public static Order of(String target) {
    String[] pathAndQuery = target.split("\\?", 2);
    Map<String, String> query = new HashMap<>();
    if (pathAndQuery.length == 2) {
      for (String pair : pathAndQuery[1].split("&", -1)) {
        String[] nameAndValue = URLDecoder.decode(pair, StandardCharsets.UTF_8).split("=", 2);
        query.put(nameAndValue[0], nameAndValue.length == 2 ? nameAndValue[1] : "");
      }
    }
    return new Order(pathAndQuery[0], query);
  }

  /** Tells whether the caller should move to its worker pool and call {@link #work} there. */
  public boolean isWork() {
    return path.equals("/work");
  }

  /** Serves the request on the calling thread, which is that of {@code loop}. */
  public Reply fill(Executor loop) {
    return switch (path) {
      case "/" -> done();
      case "/run" -> runFault(loop);
      case "/task" -> {
        loop.execute(new Errand(this, loop));
        yield done();
      }
      default -> Reply.refusal(404, "This shop has no " + path);
    };
  }

  /** Serves the request on the calling thread, which is a worker. */
  public Reply work() {
    return runFault(Runnable::run);
  }

  private Reply runFault(Executor loop) {
    if (query.containsKey("announce")) {
      System.out.println("starting " + query.get("fault"));
    }
    try {
      Faults.run(query.getOrDefault("fault", "none"), loop);
      return done();
    } catch (IllegalArgumentException e) {
      return Reply.refusal(400, e.toString());
    } catch (IllegalStateException e) {
      return Reply.refusal(500, e + ": " + e.getCause());
    }
  }

  private static Reply done() {
    return Reply.ok(Thread.currentThread().getName());
  }

  private record Errand(Order order, Executor loop) implements Runnable {
    @Override
    public void run() {
      Reply reply = order.runFault(loop);
      if (reply.status() != 200) {
        System.err.print(reply.text());
      }
    }
  }
}
