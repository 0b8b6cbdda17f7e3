package dev.loopwatch.checks;

import static dev.loopwatch.checks.Cli.done;
import static dev.loopwatch.checks.Cli.refused;
import static dev.loopwatch.checks.Cli.startIdleLoop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.harness.Child;
import dev.loopwatch.harness.Fork;
import dev.loopwatch.harness.Jdk;
import dev.loopwatch.harness.Programs;
import dev.loopwatch.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each refusal is one sentence, and its process is none the worse. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "other systems tell less about a process")
class RefusalsIT {
  @TempDir Path directory;

  @Test
  void aProcessThatIsNoJvmGetsNoSignalEvenIfItIsCalledJava() throws IOException {
    Path impostor = Files.copy(Programs.require("sh"), directory.resolve("java"));
    String script = "trap 'echo signalled' QUIT; echo ready; read line; echo ended";
    try (Child shell = Cli.awaitReady(Fork.program(impostor, "-c", script).start())) {
      assertThat(refused("attach", shell.pid())).contains("(java) is not a JVM");

      shell.send("");
      shell.awaitExit();
      assertThat(shell.stdout().lines()).containsExactly("ready", "ended");
    }
  }

  @Test
  void aJvmWithAttachDisabledIsNotMadeToDumpItsThreads() {
    String flags = "-XX:+DisableAttachMechanism -XX:-UsePerfData";
    try (Child jvm = startIdleLoop(fork -> fork.env("JAVA_TOOL_OPTIONS", flags))) {
      assertThat(refused("attach", jvm.pid())).contains("DisableAttachMechanism", "-javaagent");
      assertUndisturbed(jvm);
    }
  }

  @Test
  @Tag("wide")
  void flagsInAFileAreExplainedToo() throws IOException {
    for (String flag : new String[] {"+DisableAttachMechanism", "-EnableDynamicAgentLoading"}) {
      Path flags = Files.writeString(directory.resolve("flags"), "-XX:" + flag);
      try (Child jvm = startIdleLoop(fork -> fork.flags("@" + flags))) {
        assertThat(refused("attach", jvm.pid())).contains("attach disabled", "-javaagent");
        assertUndisturbed(jvm);
      }
    }
  }

  @Test
  @Tag("wide")
  void aThreadOrAStoppedJvmIsRefused() throws IOException {
    try (Child jvm = startIdleLoop(fork -> {});
        Stream<Path> tasks = Files.list(Path.of("/proc/" + jvm.pid() + "/task"))) {
      Path thread = tasks.skip(1).findFirst().orElseThrow().getFileName();
      assertThat(refused("attach", thread)).contains("thread of process " + jvm.pid());

      jvm.signal("STOP");
      assertThat(refused("attach", jvm.pid())).contains("kill -CONT " + jvm.pid());
      jvm.signal("CONT");
      assertUndisturbed(jvm);
    }
  }

  @Test
  @Tag("wide")
  void aJvmThatHandlesNoSignalsIsAttachedOnlyWhileItHasItsSocket() throws IOException {
    try (Child jvm = startIdleLoop(fork -> fork.flags("-Xrs"))) {
      done("attach", jvm.pid());
      done("detach", jvm.pid());

      Files.delete(Path.of("/tmp/.java_pid" + jvm.pid()));
      assertThat(refused("attach", jvm.pid())).contains("-Xrs");
      assertUndisturbed(jvm);
    }
  }

  @Test
  @Tag("wide")
  void aRuntimeWithoutTheAttachModuleCanDoAllButAttach() {
    String[] jre = {"--limit-modules", "java.se"};
    try (Child jvm = startIdleLoop(fork -> {})) {
      assertThat(refused(Fork.loopwatch("attach", jvm.pid()).flags(jre)))
          .contains("jdk.attach", "JDK");

      done("attach", jvm.pid());
      assertThat(done(Fork.loopwatch("list").flags(jre))).containsPattern(jvm.pid() + " .* yes ");
      done(Fork.loopwatch("detach", jvm.pid()).flags(jre));
    }
  }

  @Test
  @Tag("wide")
  void aJvmWithoutTheInstrumentModuleIsTold() {
    Path runtime = directory.resolve("runtime");
    Fork jlink =
        Fork.program(Jdk.CURRENT.tool("jlink"), "--add-modules=java.base", "--output", runtime);
    if (jlink.run().awaitExit() != 0) {
      throw Programs.skip("this JDK can't link a runtime");
    }
    Fork idleLoop =
        Fork.program(
            runtime.resolve("bin/java"),
            "-cp",
            Project.locationOf(IdleLoop.class),
            IdleLoop.class.getName());
    try (Child jvm = Cli.awaitReady(idleLoop.start())) {
      assertThat(refused("attach", jvm.pid())).contains("lacks the module java.instrument");
      assertThat(jvm.isAlive()).isTrue();
    }
  }

  @Test
  @Tag("wide")
  void aJarPathThatNoJvmCanLoadIsNamed() throws IOException {
    Path jar = Files.copy(Project.agentJar(), directory.resolve("a=b.jar"));
    try (Child jvm = startIdleLoop(fork -> {})) {
      assertThat(refused(Fork.jar(jar, "attach", jvm.pid()))).contains("move", "a=b.jar");
      assertUndisturbed(jvm);
    }
  }

  private static void assertUndisturbed(Child jvm) {
    assertThat(jvm.isAlive()).isTrue();
    jvm.stop();
    assertThat(jvm.stdout().lines()).containsExactly("ready");
  }
}
