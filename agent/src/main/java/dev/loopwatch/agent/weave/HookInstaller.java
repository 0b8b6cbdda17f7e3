package dev.loopwatch.agent.weave;

import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.probe.Signal;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Puts every hook into the JVM's classes, loaded or yet to load, and takes them out again. */
public final class HookInstaller implements ClassFileTransformer {
  private final HookSet[] sets;

  private final HookIndex hooks = new HookIndex();

  private final Instrumentation instrumentation;
  private final Health health;

  /**
   * Reporting from inside a transformer could load classes or take locks, so failures wait here.
   */
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  public HookInstaller(List<HookSet> sets, Instrumentation instrumentation, Health health) {
    for (HookSet set : sets) {
      for (Hook hook : set.hooks()) {
        hooks.add(hook);
      }
    }
    this.sets = sets.toArray(new HookSet[0]);
    this.instrumentation = instrumentation;
    this.health = health;
  }

  /**
   * Call {@link #loadWeaver} first. It stops all threads, for longer the more classes there are.
   */
  public void install() {
    instrumentation.addTransformer(this, true);
    retransformLoaded();
    reportFailures();
  }

  public void uninstall() {
    if (instrumentation.removeTransformer(this)) {
      retransformLoaded();
    }
  }

  /**
   * Tells of the classes that could not be hooked, and the sets that broke, since the last call.
   */
  public void reportFailures() {
    for (String failure = failures.poll(); failure != null; failure = failures.poll()) {
      health.error("hooks", failure);
    }
    for (HookSet set : sets) {
      set.tellIfBroken();
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name == null) {
      return null;
    }
    try {
      return weave(name, bytes);
    } catch (Throwable failure) {
      noteUnweavable(name);
      failures.add(name + " is not watched: " + failure);
      return null;
    }
  }

  /** Weaves a small class in vain, since loading the weaver is unsafe amid another's load. */
  public void loadWeaver() throws IOException {
    try (InputStream in =
        Objects.requireNonNull(WovenClass.class.getResourceAsStream("WovenClass.class"))) {
      Hook hook =
          Hook.on("/WovenClass", "has").taking("Hook").holding(Signal.REQUEST_LEFT, Operand.THIS);
      ClassWeaver.weave(in.readAllBytes(), List.of(hook));
    }
  }

  /** Weaves Matcher in vain, to tell if its hooks, which are optional, have lost their methods. */
  public void checkRegexHooks() {
    String name = "java/util/regex/Matcher";
    try (InputStream in = Object.class.getModule().getResourceAsStream(name + ".class")) {
      if (in == null || weave(name, in.readAllBytes()) == null) {
        health.error(
            "hooks", "this JDK's Matcher is unknown, so stalls will not name their pattern");
      }
    } catch (IOException unreadable) {
      health.error("hooks", unreadable);
    }
  }

  private byte @Nullable [] weave(String internalName, byte[] original) {
    List<Hook> matching = hooks.of(internalName);
    if (matching.isEmpty()) {
      return null;
    }
    WovenClass woven = ClassWeaver.weave(original, matching);
    for (HookSet set : sets) {
      set.note(woven);
    }
    return woven.bytes();
  }

  private void noteUnweavable(String internalName) {
    for (HookSet set : sets) {
      set.noteUnweavable(internalName);
    }
  }

  private void retransformLoaded() {
    List<Class<?>> hooked = new ArrayList<>();
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      // A class keeps its name on the heap once asked for it, so lambdas and arrays are not asked.
      if (instrumentation.isModifiableClass(loaded) && hooks.anyFor(loaded.getName())) {
        hooked.add(loaded);
      }
    }
    for (Class<?> refused : Retransformation.of(hooked, instrumentation, health)) {
      noteUnweavable(refused.getName().replace('.', '/'));
    }
  }
}
