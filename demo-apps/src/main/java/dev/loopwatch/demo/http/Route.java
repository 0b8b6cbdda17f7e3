package dev.loopwatch.demo.http;

/** Handles the requests for one path, on the loop's thread. */
@FunctionalInterface
public interface Route {
  /** Replies now or later. A bad argument or bad JSON becomes status 400, other failures 500. */
  void handle(Request request) throws Exception;
}
