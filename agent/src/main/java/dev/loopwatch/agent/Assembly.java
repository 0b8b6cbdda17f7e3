package dev.loopwatch.agent;

import dev.loopwatch.agent.frameworks.Framework;
import dev.loopwatch.agent.frameworks.FrameworkHooks;
import dev.loopwatch.agent.frameworks.Frameworks;
import dev.loopwatch.agent.inspect.MainProgram;
import dev.loopwatch.agent.inspect.Openings;
import dev.loopwatch.agent.watch.Watch;
import dev.loopwatch.agent.weave.HookInstaller;
import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Event;
import dev.loopwatch.core.event.Offender;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.guard.Lazy;
import dev.loopwatch.core.measure.OwnPauses;
import dev.loopwatch.core.measure.WatchSettings;
import dev.loopwatch.core.options.Options;
import dev.loopwatch.core.options.Stacks;
import dev.loopwatch.core.policy.Alerts;
import dev.loopwatch.core.policy.Muting;
import dev.loopwatch.core.policy.Warmup;
import dev.loopwatch.core.request.Requests;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.CodeOrigin;
import dev.loopwatch.core.stack.KnownFrames;
import dev.loopwatch.core.stall.Round;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;

/** Makes the parts of one agent and wires them together. Nothing of it runs until it is started. */
final class Assembly {
  final Identity identity;
  final Outputs outputs;
  final Health health;
  final Destinations destinations;
  final HookInstaller hooks;
  final Rounds rounds;
  final Lazy<Requests> requests;
  final Latecomer latecomer;
  final Warmup warmup;
  final Watch watch;
  final BlockingMode blocking;
  final Survey survey;

  private final Options options;
  private final Instrumentation instrumentation;

  Assembly(Options options, Instrumentation instrumentation, boolean attached) {
    this.options = options;
    this.instrumentation = instrumentation;
    MainProgram program = MainProgram.detect();
    identity = new Identity(options, program);
    outputs = new Outputs(identity, options.console());
    health = outputs.health();
    destinations = new Destinations(options, identity, outputs);
    List<Framework> frameworks = Frameworks.unwatching(options.unwatch(), options.loops());
    KnownFrames known = new KnownFrames(frameworks);
    FrameworkHooks hooked = new FrameworkHooks(frameworks, this::leaveAlone, health);
    if (options.requests()) {
      hooked.addRequestHooks();
    }
    hooks = new HookInstaller(hooked.sets(), instrumentation, health);
    long born = System.nanoTime();
    LongSupplier clock = () -> System.nanoTime() - born;
    requests = new Lazy<>(() -> newRequests(frameworks, clock));
    rounds =
        new Rounds(
            new Alerts(options, identity.service(), this::poolOffenders),
            outputs,
            () ->
                hooked.newPools(
                    instrumentation,
                    System::nanoTime,
                    new AppCode(
                            known, options.app(), program.mainClass(), name -> CodeOrigin.UNKNOWN)
                        ::ownsCallback),
            requests);

    OwnPauses ownPauses = new OwnPauses(clock);
    latecomer = new Latecomer(options.stacks(), instrumentation, ownPauses, health);
    warmup = warmupOf(options, attached);
    WatchSettings settings =
        new WatchSettings(
            options.threshold().toNanos(),
            options.resolution().toNanos(),
            options.interval().toNanos(),
            options.stacks() != Stacks.OFF);
    Muting muting =
        new Muting(settings.threshold(), options.ignore(), warmup, ownPauses::settledAt);
    watch =
        new Watch(
            settings,
            warmup,
            known,
            frameworks,
            clock,
            health,
            new WatchHost(
                options,
                known,
                program,
                instrumentation,
                outputs,
                destinations,
                this::endRound,
                muting,
                hooked,
                hooks,
                rounds::pools,
                requests,
                ownPauses,
                this::offerToTests));
    for (String framework : options.unwatch()) {
      leaveAlone(framework);
    }
    survey = new Survey(options, attached, watch.loops(), rounds, hooked, outputs);
    blocking =
        new BlockingMode(
            watch,
            () -> new BlockingHooks(frameworks, instrumentation, health),
            this::currentHealth,
            options.threshold(),
            latecomer::pauseFor);
  }

  /** Has the hooks' signals come to these parts, unless another agent has the bridge. */
  boolean connect() {
    return SignalRouter.connect(
        watch.loops(),
        watch.gcRequests(),
        rounds::poolSignal,
        requests,
        blocking,
        watch.schedulers(),
        survey,
        failure -> health.error("advice", failure));
  }

  /** Returns the health, with the hooks that have failed since it was last asked for. */
  Health currentHealth() {
    reportHookFailures();
    return health;
  }

  /** After an attach, {@code auto} is none until the JVM turns out to have no loop yet. */
  private static Warmup warmupOf(Options options, boolean attached) {
    Duration fixed = options.warmup();
    if (fixed != null) {
      return new Warmup((attached ? fixed.minus(Identity.uptime()) : fixed).toNanos());
    }
    Warmup auto = new Warmup(0);
    if (!attached) {
      auto.followFirstWork();
    }
    return auto;
  }

  private Requests newRequests(List<Framework> frameworks, LongSupplier clock) {
    return new Requests(
        options.requests() ? frameworks : List.of(),
        Openings.fields(instrumentation),
        watch.loops(),
        clock,
        options.threshold().toNanos());
  }

  void reportHookFailures() {
    hooks.reportFailures();
    blocking.reportFailures();
  }

  private void offerToTests(Event event) {
    blocking.offer(event);
  }

  private List<Offender> poolOffenders(String pool, long spanNanos) {
    return watch.poolOffenders(pool, spanNanos);
  }

  private void leaveAlone(String framework) {
    watch.loops().leaveAlone(framework);
  }

  private List<Alert> endRound(Round round) {
    reportHookFailures();
    List<Alert> alerts = rounds.close(round);
    survey.measured(round.interval());
    return alerts;
  }
}
