package dev.loopwatch.agent.weave;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hooks that stand or fall together, and what has become of them. The transformer writes, with no
 * lock and no class to load, and any thread reads.
 */
public final class HookSet {
  /** The alternatives that share one {@link Hook.Requirement}. */
  private static final class Alternatives {
    final List<Alternative> all = new ArrayList<>();
    boolean severalClasses;

    void add(Alternative one) {
      all.add(one);
      severalClasses |= !one.outerClass.equals(all.get(0).outerClass);
    }

    boolean haveAllMissed() {
      for (Alternative one : all) {
        if (!one.missed) {
          return false;
        }
      }
      return true;
    }

    /**
     * Alternatives in several classes may never all miss, since a version has only some of those.
     * So one that has not missed must be known to be there.
     */
    boolean mayAllBeGone() {
      for (Alternative one : all) {
        if (one.met || (one.classExists && !one.missed)) {
          return false;
        }
      }
      return severalClasses;
    }

    /** One copy of a library that has the method doesn't make up for another that lacks it. */
    void note(WovenClass woven) {
      for (Alternative one : all) {
        if (woven.has(one.hook)) {
          one.met = true;
          return;
        }
      }
      for (Alternative one : all) {
        if (woven.lacks(one.hook)) {
          one.missed = true;
        } else if (severalClasses && woven.names(one.outerClass)) {
          one.classExists = true;
        }
      }
    }

    String places() {
      return String.join(" or ", all.stream().map(one -> one.hook.place()).distinct().toList());
    }
  }

  private static final class Alternative {
    final Hook hook;
    final String outerClass;
    volatile boolean met;
    volatile boolean missed;
    volatile boolean classExists;

    Alternative(Hook hook) {
      this.hook = hook;
      outerClass = hook.outerClassSuffix();
    }
  }

  private final List<Hook> hooks;
  private final List<Alternatives> required;
  private final Consumer<String> onBroken;
  private final AtomicBoolean told = new AtomicBoolean();
  private volatile @Nullable Hook unweavable;
  private volatile boolean inUse;
  private volatile boolean jobHooked;

  /** {@code onBroken} is given the reason once, and never inside the transformer. */
  public HookSet(List<Hook> hooks, Consumer<String> onBroken) {
    this.hooks = new ArrayList<>(hooks);
    this.onBroken = onBroken;
    Map<Hook.Requirement, Alternatives> byRequirement = new LinkedHashMap<>();
    for (Hook hook : hooks) {
      if (hook.requirement() != null) {
        Alternatives alternatives =
            byRequirement.getOrDefault(hook.requirement(), new Alternatives());
        alternatives.add(new Alternative(hook));
        byRequirement.put(hook.requirement(), alternatives);
      }
    }
    required = new ArrayList<>(byRequirement.values());
  }

  /** Tells whether a required hook has failed. */
  public boolean isBroken() {
    return unweavable != null || firstUnmet() != null;
  }

  /** Tells whether any of the hooks has been woven. */
  public boolean isInUse() {
    return inUse;
  }

  /** Tells whether a method that runs a pool's jobs is hooked, and none may have moved away. */
  public boolean seesJobs() {
    for (Alternatives alternatives : required) {
      if (alternatives.mayAllBeGone()) {
        return false;
      }
    }
    return jobHooked;
  }

  List<Hook> hooks() {
    return hooks;
  }

  void note(WovenClass woven) {
    for (Alternatives alternatives : required) {
      alternatives.note(woven);
    }
    for (Hook hook : hooks) {
      if (woven.has(hook)) {
        inUse = true;
        if (hook.endsJob()) {
          jobHooked = true;
        }
      }
    }
  }

  /** Notes a class that runs as it was, so that no alternative elsewhere can stand in. */
  void noteUnweavable(String internalName) {
    for (Hook hook : hooks) {
      if (hook.requirement() != null && internalName.endsWith(hook.classSuffix())) {
        unweavable = hook;
      }
    }
  }

  void tellIfBroken() {
    Hook refused = unweavable;
    Alternatives unmet = firstUnmet();
    if (refused != null && !told.getAndSet(true)) {
      onBroken.accept(refused.place() + " could not be hooked");
    } else if (unmet != null && !told.getAndSet(true)) {
      onBroken.accept("this version has no " + unmet.places());
    }
  }

  private @Nullable Alternatives firstUnmet() {
    for (Alternatives alternatives : required) {
      if (alternatives.haveAllMissed()) {
        return alternatives;
      }
    }
    return null;
  }
}
