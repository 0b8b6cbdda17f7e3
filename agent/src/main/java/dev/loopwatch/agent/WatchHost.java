package dev.loopwatch.agent;

import dev.loopwatch.agent.frameworks.FrameworkHooks;
import dev.loopwatch.agent.inspect.Clocks;
import dev.loopwatch.agent.inspect.CodeSources;
import dev.loopwatch.agent.inspect.MainProgram;
import dev.loopwatch.agent.inspect.ManagementInternals;
import dev.loopwatch.agent.inspect.Openings;
import dev.loopwatch.agent.inspect.PauseMeter;
import dev.loopwatch.agent.inspect.RequestedCollections;
import dev.loopwatch.agent.inspect.SafepointClock;
import dev.loopwatch.agent.inspect.SlowSafepoints;
import dev.loopwatch.agent.inspect.StackCamera;
import dev.loopwatch.agent.watch.Watch;
import dev.loopwatch.agent.weave.HookInstaller;
import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Event;
import dev.loopwatch.core.event.PausedBy;
import dev.loopwatch.core.event.Stall;
import dev.loopwatch.core.guard.Lazy;
import dev.loopwatch.core.measure.OwnPauses;
import dev.loopwatch.core.options.Options;
import dev.loopwatch.core.policy.Muting;
import dev.loopwatch.core.pool.Pools;
import dev.loopwatch.core.pool.PrivateFields;
import dev.loopwatch.core.request.Grip;
import dev.loopwatch.core.request.Requests;
import dev.loopwatch.core.sample.Camera;
import dev.loopwatch.core.sample.PoolSampler;
import dev.loopwatch.core.stack.AppCode;
import dev.loopwatch.core.stack.KnownFrames;
import dev.loopwatch.core.stall.Round;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives the watchdog its tools in a real JVM, and takes its findings to the outputs. */
final class WatchHost implements Watch.Host {
  private final Options options;
  private final KnownFrames known;
  private final MainProgram program;
  private final Instrumentation instrumentation;
  private final Outputs outputs;
  private final Destinations destinations;
  private final Function<Round, List<Alert>> rounds;
  private final Muting muting;
  private final FrameworkHooks hooks;
  private final HookInstaller installer;
  private final Supplier<Pools> preparePools;
  private final Lazy<Requests> requests;
  private final OwnPauses ownPauses;
  private final Consumer<Event> tests;
  private final CodeSources sources;

  /** Made with the camera, which keeps the management classes out of the JVM's start-up. */
  private volatile @Nullable SlowSafepoints slowSafepoints;

  private volatile @Nullable Pools pools;
  private volatile BooleanSupplier collectedOnRequest = () -> false;

  WatchHost(
      Options options,
      KnownFrames known,
      MainProgram program,
      Instrumentation instrumentation,
      Outputs outputs,
      Destinations destinations,
      Function<Round, List<Alert>> rounds,
      Muting muting,
      FrameworkHooks hooks,
      HookInstaller installer,
      Supplier<Pools> preparePools,
      Lazy<Requests> requests,
      OwnPauses ownPauses,
      Consumer<Event> tests) {
    this.tests = tests;
    this.options = options;
    this.known = known;
    this.program = program;
    this.instrumentation = instrumentation;
    this.outputs = outputs;
    this.destinations = destinations;
    this.rounds = rounds;
    this.muting = muting;
    this.hooks = hooks;
    this.installer = installer;
    this.preparePools = preparePools;
    this.requests = requests;
    this.ownPauses = ownPauses;
    this.sources =
        new CodeSources(known, instrumentation::getAllLoadedClasses, program.mainClass());
  }

  @Override
  public void startExporting() {
    destinations.startNetwork();
  }

  @Override
  public Clocks clocks() {
    ManagementInternals.open(instrumentation);
    return new Clocks();
  }

  @Override
  public OwnPauses ownPauses() {
    return ownPauses;
  }

  @Override
  public void prepare() {
    pools = preparePools.get();
    requests().rehearse();
    collectedOnRequest = RequestedCollections.open(instrumentation);
    installer.checkRegexHooks();
  }

  @Override
  public boolean hooksNeedTrackers() {
    return hooks.needTrackers();
  }

  @Override
  public AppCode appCode() {
    return new AppCode(
        known, options.app(), program.mainClass(), sources::originOf, sources::factsOf);
  }

  @Override
  public Camera camera() {
    SafepointClock safepoints = SafepointClock.open(instrumentation);
    slowSafepoints = new SlowSafepoints(safepoints.stopping(), outputs.health());
    PauseMeter meter = new PauseMeter(ownPauses, PausedBy.LOOPWATCH, safepoints);
    return new StackCamera(options.stacks(), known, meter, fields(), outputs.health());
  }

  @Override
  public PrivateFields fields() {
    return Openings.fields(instrumentation);
  }

  @Override
  public void study(List<StackTraceElement> frames) {
    sources.learn(frames);
  }

  @Override
  public boolean collectedOnRequest() {
    return collectedOnRequest.getAsBoolean();
  }

  @Override
  public Muting muting() {
    return muting;
  }

  @Override
  public long poolWaitLimit() {
    Double millis = options.alertLimit("pool.wait.p99");
    return millis == null ? PoolSampler.NO_LIMIT : Math.round(millis * 1e6);
  }

  @Override
  public @Nullable Pools pools() {
    return pools;
  }

  @Override
  public Requests requests() {
    return requests.get();
  }

  @Override
  public Grip gripOn(Thread thread) {
    Requests made = hooks.needTrackers() ? requests.get() : requests.ifMade();
    return made == null ? Grip.NONE : made.grip(thread);
  }

  @Override
  public void publish(Event event) {
    outputs.publish(event);
    tests.accept(event);
    SlowSafepoints safepoints = slowSafepoints;
    if (event instanceof Stall stall && safepoints != null) {
      safepoints.explain(stall);
    }
  }

  @Override
  public List<Alert> round(Round round) {
    destinations.startThoseWaiting();
    return rounds.apply(round);
  }
}
