package com.example.faults;

import com.fasterxml.jackson.core.JsonFactory;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/** Faults of first use. A new class loader makes every run the first. */
final class Loading {
  private static final String END_PROPERTY = "faults.initialiser.end";

  static final List<Fault> FAULTS =
      List.of(
          Fault.of("static-init", "class-loading", (millis, loop) -> init(Deadline.in(millis))),
          Fault.of("class-load", "class-loading", (millis, loop) -> load(Deadline.in(millis))));

  private Loading() {}

  private static void init(Deadline end) throws IOException, ReflectiveOperationException {
    System.setProperty(END_PROPERTY, String.valueOf(end.nanoTime()));
    try (URLClassLoader loader = newLoader(Table.class)) {
      Class.forName(Table.class.getName(), true, loader);
    }
  }

  private static void load(Deadline end) throws IOException, ClassNotFoundException {
    String name = JsonFactory.class.getName();
    while (end.ahead()) {
      try (URLClassLoader loader = newLoader(JsonFactory.class)) {
        Class.forName(name, true, loader); // blame: class-load
      }
    }
  }

  private static URLClassLoader newLoader(Class<?> inJar) {
    URL jar = inJar.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {jar}, null);
  }

  private static final class Table {
    static {
      long end = Long.getLong(END_PROPERTY);
      BigInteger entry = BigInteger.ONE;
      while (end - System.nanoTime() > 0) {
        entry = BigInteger.valueOf(entry.bitCount() % 5 + 3).pow(20_000); // blame: static-init
      }
    }
  }
}
