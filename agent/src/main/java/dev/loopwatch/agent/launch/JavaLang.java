package dev.loopwatch.agent.launch;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Puts the bridge into {@code java.lang}. Appending to the boot class path would do too, but makes
 * the JVM print a warning, and OSGi and JBoss Modules hide what is not under {@code java}.
 */
public final class JavaLang {
  private static final String BRIDGE = "java.lang.LoopwatchBridge";

  private JavaLang() {}

  /** Defines the bridge unless an earlier agent did. Nothing may touch {@link Bridge} before. */
  public static void defineBridge(Instrumentation instrumentation)
      throws IOException, IllegalAccessException {
    if (Class.forName(Object.class.getModule(), BRIDGE) == null) {
      define(instrumentation);
    }
    if (Bridge.version() != Bridge.VERSION) {
      throw new IllegalStateException(
          "another version of loopwatch ran in this JVM and left a bridge of version "
              + Bridge.version()
              + ", where this jar needs "
              + Bridge.VERSION
              + ": use that version's jar, or restart the JVM");
    }
  }

  private static void define(Instrumentation instrumentation)
      throws IOException, IllegalAccessException {
    Map<String, Set<Module>> toUsAlone = Map.of("java.lang", Set.of(JavaLang.class.getModule()));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), toUsAlone, Set.of(), Map.of());
    String resource = "/" + BRIDGE.replace('.', '/') + ".class";
    try (InputStream in = Objects.requireNonNull(JavaLang.class.getResourceAsStream(resource))) {
      MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
          .defineClass(in.readAllBytes());
    }
  }
}
