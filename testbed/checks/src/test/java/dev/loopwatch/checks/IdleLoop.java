package dev.loopwatch.checks;

import java.io.IOException;
import java.nio.channels.Selector;

/** The smallest JVM to attach to: one idle selector, which is a loop under {@code loops=main}. */
final class IdleLoop {
  private IdleLoop() {}

  public static void main(String[] arguments) throws IOException {
    try (Selector selector = Selector.open()) {
      System.out.println("ready");
      while (selector.isOpen()) {
        selector.select(100);
      }
    }
  }
}
