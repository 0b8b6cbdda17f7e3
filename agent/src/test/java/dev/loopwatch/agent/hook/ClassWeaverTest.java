package dev.loopwatch.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopwatch.agent.launch.Bridge;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClassWeaverTest {
  private static final String SUFFIX = "ClassWeaverTest$Subject";

  private final List<String> signals = new ArrayList<>();
  private final List<Throwable> failures = new ArrayList<>();

  /** Returns in two places, catches one exception of its own and lets another through. */
  public static final class Subject implements LongFunction<String> {
    private final String label;

    public Subject() {
      label = "label";
    }

    @Override
    public String apply(long number) {
      try {
        if (number < 0) {
          throw new IllegalArgumentException("negative");
        }
        return label + 10 / number;
      } catch (ArithmeticException zero) {
        return "zero";
      }
    }
  }

  @AfterEach
  void releaseBridge() {
    Bridge.release();
  }

  @Test
  void everyWayOutOfAMethodSignalsItsExitOnce() throws Exception {
    Bridge.claim(
        (subject, signal) -> signals.add(subject + ":" + (signal & 0xFF) + ":" + (signal >> 8)),
        failures::add);
    LongFunction<?> woven =
        weave(
            Hook.on(SUFFIX, "apply")
                .entry(1, new Operand.Field("label"), new Operand.Argument(0))
                .exit(2));

    assertThat(woven.apply(5)).isEqualTo("label2");
    assertThat(woven.apply(0)).isEqualTo("zero");
    assertThatThrownBy(() -> woven.apply(-3)).hasMessage("negative");

    assertThat(signals)
        .containsExactly(
            "label:1:5", "null:2:0", "label:1:0", "null:2:0", "label:1:-3", "null:2:0");
    assertThat(failures).isEmpty();
  }

  @Test
  void aFailureOfTheAgentNeverReachesTheApplication() throws Exception {
    Bridge.claim(
        (subject, signal) -> {
          throw new StackOverflowError();
        },
        failure -> {
          failures.add(failure);
          throw new OutOfMemoryError();
        });

    assertThat(weave(Hook.on(SUFFIX, "apply").entry(1).exit(2)).apply(5)).isEqualTo("label2");
    assertThat(failures).hasSize(2);
  }

  @Test
  void wovenCodeRunsOnAfterTheAgentHasGone() throws Exception {
    assertThat(Bridge.claim((subject, signal) -> signals.add("signal"), failures::add)).isTrue();
    assertThat(Bridge.claim((subject, signal) -> {}, failures::add)).isFalse();
    LongFunction<?> woven = weave(Hook.on(SUFFIX, "apply").entry(1));
    Bridge.release();

    assertThat(woven.apply(5)).isEqualTo("label2");
    assertThat(signals).isEmpty();
  }

  @Test
  void aClassThatLacksWhatAHookReadsIsRefused() {
    assertThatThrownBy(() -> weave(Hook.on(SUFFIX, "apply").entry(1, new Operand.Field("renamed"))))
        .hasMessageContaining("no field renamed");
    assertThatThrownBy(() -> weave(Hook.on(SUFFIX, "apply").entry(1, new Operand.Argument(1))))
        .hasMessageContaining("unexpected signature");
    assertThatThrownBy(() -> weave(Hook.on(SUFFIX, "apply").entry(1, Operand.NONE, Operand.THIS)))
        .hasMessageContaining("unexpected signature");
  }

  @Test
  void aClassWithNoneOfTheMethodsIsLeftAlone() throws IOException {
    assertThat(ClassWeaver.weave(original(), List.of(Hook.on(SUFFIX, "absent").entry(1)))).isNull();
  }

  private static LongFunction<?> weave(Hook hook) throws Exception {
    Class<?> woven =
        MethodHandles.lookup()
            .defineHiddenClass(ClassWeaver.weave(original(), List.of(hook)), true)
            .lookupClass();
    return (LongFunction<?>) woven.getConstructor().newInstance();
  }

  private static byte[] original() throws IOException {
    try (InputStream in = Subject.class.getResourceAsStream(SUFFIX + ".class")) {
      return in.readAllBytes();
    }
  }
}
