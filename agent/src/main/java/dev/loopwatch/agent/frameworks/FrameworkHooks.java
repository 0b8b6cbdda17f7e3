package dev.loopwatch.agent.frameworks;

import dev.loopwatch.agent.inspect.Openings;
import dev.loopwatch.agent.weave.HookSet;
import dev.loopwatch.core.event.Gap;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.pool.PoolHookState;
import dev.loopwatch.core.pool.Pools;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * The hooks of all frameworks, and what follows when a required one fails: the user is told, and
 * the framework's loops, or its pools, are left alone.
 */
public final class FrameworkHooks {
  private final List<Framework> frameworks;
  private final Consumer<String> leaveLoopsAlone;
  private final Health health;
  private final List<HookSet> sets = new ArrayList<>();
  private final List<HookSet> ofTrackers = new ArrayList<>();
  private final Map<String, HookSet> ofPools = new HashMap<>();
  private final Queue<Gap> failures = new ConcurrentLinkedQueue<>();

  /** {@code leaveLoopsAlone} is given a framework's name. */
  public FrameworkHooks(
      List<Framework> frameworks, Consumer<String> leaveLoopsAlone, Health health) {
    this.frameworks = frameworks;
    this.leaveLoopsAlone = leaveLoopsAlone;
    this.health = health;
    for (Framework framework : frameworks) {
      sets.add(new HookSet(framework.hooks(), reason -> loopsLost(framework, reason)));
      HookSet pools = new HookSet(framework.poolHooks(), reason -> poolsLost(framework, reason));
      sets.add(pools);
      ofTrackers.add(pools);
      ofPools.put(framework.name(), pools);
    }
  }

  /**
   * Adds the hooks for requests, before {@link #sets} is used. One that fails only loses routes.
   */
  public void addRequestHooks() {
    for (Framework framework : frameworks) {
      HookSet routes =
          new HookSet(framework.requestHooks(), reason -> routesLost(framework, reason));
      sets.add(routes);
      ofTrackers.add(routes);
    }
  }

  public List<HookSet> sets() {
    return sets;
  }

  /** Tells whether a hook of a pool or of requests has been woven, so that it may soon fire. */
  public boolean needTrackers() {
    return Lists.any(ofTrackers, HookSet::isInUse);
  }

  public boolean hasFailures() {
    return !failures.isEmpty();
  }

  /** Returns what goes unmeasured because a required hook has failed. */
  public List<Gap> failures() {
    return List.copyOf(failures);
  }

  /** Makes what takes the signals of the pool hooks, which loads every tracker's classes. */
  public Pools newPools(
      Instrumentation instrumentation, LongSupplier clock, Predicate<String> isApplication) {
    return new Pools(
        frameworks,
        this::stateOfPoolHooks,
        Openings.fields(instrumentation),
        clock,
        isApplication,
        health);
  }

  private PoolHookState stateOfPoolHooks(String framework) {
    HookSet hooks = Objects.requireNonNull(ofPools.get(framework));
    if (hooks.isBroken()) {
      return PoolHookState.BROKEN;
    }
    return hooks.seesJobs() ? PoolHookState.WORKING : PoolHookState.BLIND;
  }

  private void routesLost(Framework framework, String reason) {
    health.error(framework.name() + " requests", "not named, since " + reason);
  }

  private void poolsLost(Framework framework, String reason) {
    failures.add(Gap.ofFramework(framework.name() + " pools", reason));
    health.error(framework.name() + " pools", "not measured, since " + reason);
  }

  private void loopsLost(Framework framework, String reason) {
    failures.add(Gap.ofFramework(framework.name(), reason));
    if (framework.hooksServeAll()) {
      frameworks.forEach(any -> leaveLoopsAlone.accept(any.name()));
      health.error(framework.name() + " hooks", "no loop is watched, since " + reason);
    } else {
      leaveLoopsAlone.accept(framework.name());
      health.error(framework.name() + " loops", "not watched, since " + reason);
    }
  }
}
