package com.example.troubled;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;

/** A slow callback that can copy itself under another name, to be another culprit. */
final class Napper00000 implements Runnable {
  private static final AtomicInteger COPIES = new AtomicInteger();

  static Runnable copy() {
    String name = Napper00000.class.getSimpleName();
    try (InputStream in = Napper00000.class.getResourceAsStream(name + ".class")) {
      String renamed =
          new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
              .replace(name, "Napper%05d".formatted(COPIES.incrementAndGet()));
      Class<?> copy =
          MethodHandles.lookup().defineClass(renamed.getBytes(StandardCharsets.ISO_8859_1));
      return (Runnable) copy.getDeclaredConstructor().newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void run() {
    try {
      Thread.sleep(150);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
