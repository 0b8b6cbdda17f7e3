package dev.loopwatch.agent.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.agent.weave.Hook;
import dev.loopwatch.agent.weave.HookInstaller;
import dev.loopwatch.agent.weave.HookSet;
import dev.loopwatch.agent.weave.Operand;
import dev.loopwatch.core.guard.Health;
import dev.loopwatch.core.probe.Signal;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows the transformer classes that have, or lack, what hooks need. */
class FrameworkHooksTest {
  private record Acme(String name, List<Hook> hooks, List<Hook> poolHooks) implements Framework {}

  private final List<String> console = new ArrayList<>();
  private final List<String> leftAlone = new ArrayList<>();
  private final Health health = new Health(notice -> console.add(notice.message()));
  private HookInstaller installer;

  @Test
  void aRequiredLoopHookWithNoMethodIsToldOnceAndNotFromTheTransformer() {
    installForLoops(List.of(hook("/Loop", "poll").required()));
    load("acme/Loop", "renamed");
    assertThat(console).isEmpty();

    installer.reportFailures();
    load("shaded/acme/Loop", "renamed");

    assertThat(told())
        .containsExactly("acme loops: not watched, since this version has no Loop.poll");
    assertThat(health.notices()).isEqualTo(console);
    assertThat(leftAlone).containsExactly("acme");
  }

  @Test
  void nothingIsToldOfAnOptionalHookOrOfAClassThatNeverLoads() {
    installForLoops(
        List.of(
            hook("/Loop", "poll").required(),
            hook("/Loop", "close"),
            hook("/Epoll", "poll").required()));
    load("acme/Loop", "poll");

    assertThat(told()).isEmpty();
    assertThat(leftAlone).isEmpty();
  }

  @Test
  void aCopyThatFitsDoesNotMakeUpForOneThatDoesNot() {
    installForLoops(List.of(hook("/Loop", "poll").required()));
    load("acme/Loop", "poll");
    load("shaded/acme/Loop", "renamed");

    assertThat(told()).hasSize(1);
  }

  @Test
  void oneAlternativeIsEnoughInWhicheverOrderClassesLoad() {
    installForLoops(Hook.oneOf(hook("/Old", "poll"), hook("/New", "poll"), hook("/New", "await")));
    load("acme/Old", "other");
    assertThat(told()).isEmpty();

    load("acme/New", "await");
    assertThat(told()).isEmpty();
  }

  @Test
  void alternativesFailOnceAllHaveMissed() {
    installForLoops(Hook.oneOf(hook("/Old", "poll"), hook("/New", "poll")));
    load("acme/Old", "other");
    load("acme/New", "other");

    assertThat(told()).singleElement().asString().endsWith("has no Old.poll or New.poll");
  }

  @Test
  void aNestedClassIsMissedOnlyIfItsOuterClassDoesNotNameIt() {
    installForLoops(Hook.oneOf(hook("/Loop", "safeRun"), hook("/Loop$Task", "run")));
    load("acme/Loop", "other", "acme/Loop$Task");
    assertThat(told()).isEmpty();

    load("next/acme/Loop", "other", "next/acme/Loop$Node");
    assertThat(told()).hasSize(1);
  }

  @Test
  void aRequiredHookThatCannotBeWovenFailsWhateverItsAlternatives() {
    Hook readsField = Hook.on("/New", "poll").entry(Signal.ITERATION, new Operand.Field("gone"));
    installForLoops(Hook.oneOf(hook("/Old", "poll"), readsField));
    load("acme/Old", "poll");
    load("acme/New", "poll");

    assertThat(told()).contains("acme loops: not watched, since New.poll could not be hooked");
    assertThat(leftAlone).containsExactly("acme");
  }

  @ParameterizedTest
  @CsvSource({
    "dev/loopwatch/loop/JobQueue, loop-runtime",
    "io/vertx/core/impl/WorkerExecutor, vertx",
    "reactor/core/scheduler/BoundedElasticScheduler$BoundedServices, reactor-netty",
    "org/jboss/threads/EnhancedQueueExecutor, undertow"
  })
  void brokenPoolHooksLeaveTheLoopsWatched(String type, String framework) {
    install(Frameworks.all(List.of()));
    load(type, "renamed");

    assertThat(told()).singleElement().asString().startsWith(framework + " pools: not measured");
    assertThat(leftAlone).isEmpty();
  }

  @Test
  void jobsAreSeenOnlyOnceEachWayToRunThemIsKnownToExist() {
    List<Hook> hooks = new ArrayList<>(Hook.oneOf(job("/Old"), job("/New")));
    hooks.add(job("/Events").required());
    HookSet set = new HookSet(hooks, console::add);
    installer = new HookInstaller(List.of(set), null, health);
    assertThat(set.seesJobs()).isFalse();

    load("acme/Events", "run");
    load("acme/Old", "other");
    assertThat(set.seesJobs()).as("New may have another name by now").isFalse();

    load("acme/Old", "other", "acme/New");
    assertThat(set.seesJobs()).as("New will be judged when it loads").isTrue();
    assertThat(told()).isEmpty();
  }

  @Test
  void withoutTheSelectorsHooksNoLoopIsWatched() {
    install(Frameworks.all(List.of()));
    load("sun/nio/ch/SelectorImpl", "renamed");

    assertThat(told()).singleElement().asString().contains("no loop is watched");
    assertThat(leftAlone).contains("netty", "undertow", "nio");
  }

  @Test
  void trackersAreNeededOnceAHookOfTheirsIsWoven() {
    Acme acme = new Acme("acme", List.of(hook("/Loop", "poll")), List.of(job("/Pool")));
    FrameworkHooks hooks = new FrameworkHooks(List.of(acme), leftAlone::add, health);
    installer = new HookInstaller(hooks.sets(), null, health);
    load("acme/Loop", "poll");
    assertThat(hooks.needTrackers()).isFalse();

    load("acme/Pool", "run");
    assertThat(hooks.needTrackers()).isTrue();
  }

  private static Hook hook(String classSuffix, String method) {
    return Hook.on(classSuffix, method).entry(Signal.ITERATION);
  }

  private static Hook job(String classSuffix) {
    return Hook.on(classSuffix, "run").job(Signal.FIRST_POOL_KIND + 1, Operand.THIS);
  }

  private void installForLoops(List<Hook> hooks) {
    install(List.of(new Acme("acme", hooks, List.of())));
  }

  private void install(List<Framework> frameworks) {
    FrameworkHooks hooks = new FrameworkHooks(frameworks, leftAlone::add, health);
    installer = new HookInstaller(hooks.sets(), null, health);
  }

  private List<String> told() {
    installer.reportFailures();
    return console;
  }

  private void load(String name, String method, String... referredTo) {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    for (String other : referredTo) {
      type.newClass(other);
    }
    MethodVisitor body = type.visitMethod(Opcodes.ACC_PUBLIC, method, "()V", null, null);
    body.visitCode();
    body.visitInsn(Opcodes.RETURN);
    body.visitMaxs(0, 0);
    installer.transform(null, null, name, null, null, type.toByteArray());
  }
}
