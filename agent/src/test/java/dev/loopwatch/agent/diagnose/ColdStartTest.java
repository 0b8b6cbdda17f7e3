package dev.loopwatch.agent.diagnose;

import static dev.loopwatch.agent.diagnose.Given.HANDLER;
import static dev.loopwatch.agent.diagnose.Given.SLEEP;
import static dev.loopwatch.agent.diagnose.Given.in;
import static dev.loopwatch.agent.diagnose.Given.onCpu;
import static dev.loopwatch.agent.diagnose.Given.onLoop;
import static dev.loopwatch.agent.diagnose.Given.running;
import static dev.loopwatch.agent.diagnose.Given.sample;
import static dev.loopwatch.agent.diagnose.Given.times;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ColdStartTest {
  private static final String FRAMEWORK = "io.netty.buffer.Chunk.<init>";
  private static final String LOAD_CLASS = "java.lang.ClassLoader.loadClass";
  private static final Snapshot LOADING = running(LOAD_CLASS, FRAMEWORK);

  @Test
  void explainsLoadingAndTheFrameworksWaitsForOthersThatLoad() {
    assertThat(
            List.of(
                explained(onCpu(400), sample(400, running("com.acme.Shop.<clinit>"))),
                explained(onCpu(5), sample(400, running(FRAMEWORK))),
                explained(onCpu(0), sample(400, locked(FRAMEWORK, LOAD_CLASS, false))),
                explained(
                    times(50, 350, 0, 0, 0),
                    sample(
                        400,
                        locked(
                            FRAMEWORK,
                            "java.lang.invoke.MethodHandleNatives.linkCallSite",
                            false))),
                explained(onCpu(400), sample(270, running(FRAMEWORK)), sample(130, LOADING)),
                explained(times(50, 350, 0, 0, 0), sample(400, LOADING))))
        .containsOnly(true);
  }

  @Test
  void butNoLineOfTheApplicationsAndNothingThatShowsNoLoading() {
    assertThat(
            List.of(
                explained(onCpu(5), sample(400, running(HANDLER))),
                explained(onCpu(5)),
                explained(onCpu(0), sample(400, locked(HANDLER, LOAD_CLASS, false))),
                explained(onCpu(0), sample(400, locked(FRAMEWORK, SLEEP, false))),
                explained(onCpu(400), sample(270, running(HANDLER)), sample(130, LOADING)),
                explained(onCpu(0), sample(400, locked(FRAMEWORK, LOAD_CLASS, true))),
                explained(onCpu(400), sample(350, running(FRAMEWORK)), sample(50, LOADING)),
                explained(onCpu(0), sample(400, in(Thread.State.TIMED_WAITING, SLEEP, FRAMEWORK))),
                explained(times(50, 350, 0, 0, 0), sample(400, running(HANDLER)))))
        .containsOnly(false);
  }

  private static boolean explained(Evidence.Times times, Sample... samples) {
    Evidence evidence = Given.evidence(times, Given.ONE_CALLBACK, samples);
    return new ColdStart(evidence, Given.ACME).explains(Diagnosis.of(evidence, Given.ACME));
  }

  private static Snapshot locked(String frame, String owner, boolean deadlock) {
    return new Snapshot(
        onLoop(frame),
        Thread.State.BLOCKED,
        false,
        new Snapshot.Lock("main", onLoop(owner), deadlock));
  }
}
