package dev.loopwatch.agent.inspect;

import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Set;

/** The way into what the JDK's management beans are made from, which is not exported. */
public final class ManagementInternals {
  static final String PACKAGE = "sun.management";

  private ManagementInternals() {}

  /** Exports it to the agent alone, if this JVM has it. */
  public static void open(Instrumentation instrumentation) {
    Module module = ModuleLayer.boot().findModule("java.management").orElse(null);
    if (module != null && module.getPackages().contains(PACKAGE + ".counter")) {
      Set<Module> agent = Set.of(ManagementInternals.class.getModule());
      Map<String, Set<Module>> exports = Map.of(PACKAGE, agent, PACKAGE + ".counter", agent);
      instrumentation.redefineModule(module, Set.of(), exports, Map.of(), Set.of(), Map.of());
    }
  }

  /** Calls a static getter of the JDK's own factory, which must have been {@link #open}ed. */
  static Object get(String getter) throws ReflectiveOperationException {
    return Class.forName(PACKAGE + ".ManagementFactoryHelper").getMethod(getter).invoke(null);
  }
}
