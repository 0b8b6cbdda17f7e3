package dev.loopwatch.demo.http;

/** Handles the requests for one path, on the loop's thread. */
@FunctionalInterface
public interface Route {
  /** Replies now or later. An {@link IllegalArgumentException} becomes status 400, others 500. */
  void handle(Request request) throws Exception;
}
