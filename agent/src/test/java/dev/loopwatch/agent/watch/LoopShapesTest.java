package dev.loopwatch.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.agent.watch.LoopShapes.Shape;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stacks that the forked tests can't produce at will. Frames are given top first. */
class LoopShapesTest {
  private static final String SELECT = "sun.nio.ch.SelectorImpl.lockAndDoSelect";
  private static final String SLEEP = "java.lang.Thread.sleep";
  private static final String NIO_LOOP = "io.netty.channel.nio.NioEventLoop.run";
  private static final String RUN_IO = "io.netty.channel.SingleThreadIoEventLoop.runIo";
  private static final String IO_LOOP = "io.netty.channel.SingleThreadIoEventLoop.run";
  private static final String OWN_LOOP = OwnLoop.class.getName() + ".turn";

  static final class OwnLoop {
    private OwnLoop() {}

    static int turn(Selector selector) throws IOException {
      return selector.select();
    }
  }

  @Test
  void anIdleKqueueLoopIsFoundOnBothVersions() {
    String wait = "io.netty.channel.kqueue.Native.keventWait";

    assertThat(shape(wait, "io.netty.channel.kqueue.KQueueEventLoop.run"))
        .isEqualTo(new Shape("netty", true));
    assertThat(shape(wait, "io.netty.channel.kqueue.KQueueIoHandler.run", RUN_IO, IO_LOOP))
        .isEqualTo(new Shape("netty", true));
  }

  @Test
  void aSelectInsideACallbackIsNotTheLoopsPoll() {
    assertThat(shape(SELECT, NIO_LOOP).polling()).isTrue();
    assertThat(shape(SELECT, "com.acme.channel.Client.call", NIO_LOOP).polling()).isFalse();
    assertThat(shape(SELECT, "com.acme.Client.call", "org.xnio.nio.WorkerThread.run"))
        .isEqualTo(new Shape("undertow", false));
  }

  @Test
  void theQuietPeriodOfAShutdownIsIdleButItsTasksAreNot() {
    String confirm = "io.netty.util.concurrent.SingleThreadEventExecutor.confirmShutdown";

    assertThat(shape(SLEEP, confirm, NIO_LOOP).polling()).isTrue();
    assertThat(shape(SLEEP, "com.acme.Cart.close", confirm, NIO_LOOP).polling()).isFalse();
  }

  @Test
  void aTransportWhosePollIsNotHookedIsNoLoop() {
    String park = "java.util.concurrent.locks.LockSupport.parkNanos";

    assertThat(shape(park, "io.netty.channel.local.LocalIoHandler.run", RUN_IO, IO_LOOP)).isNull();
    assertThat(shape(park, "com.acme.RdmaIoHandler.run", RUN_IO, IO_LOOP)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "io-*, io-12, true",
    "io-?, io-1, true",
    "io-?, io-12, false",
    "*, anything, true",
    "io.1, io-1, false",
    "poller [main]*, poller [main] 2, true",
    "a\\E*, a\\E1, true"
  })
  void aGlobHasTwoWildcardsAndIsOtherwiseText(String glob, String name, boolean isLoop) {
    assertThat(named(glob, name, SELECT, OWN_LOOP))
        .isEqualTo(isLoop ? new Shape("nio", true) : null);
  }

  @Test
  void aNamedThreadThatIsStuckNeedsASelectorsUserOnItsStack() {
    String plain = LoopShapes.class.getName() + ".of";

    assertThat(named("io-*", "io-1", SLEEP, plain, OWN_LOOP)).isEqualTo(new Shape("nio", false));
    assertThat(named("io-*", "io-worker", SLEEP, plain)).isNull();
    assertThat(named("*", "main", SLEEP, OWN_LOOP)).isNull();
  }

  private static Shape shape(String... frames) {
    return named("other", "thread", frames);
  }

  private static Shape named(String glob, String thread, String... frames) {
    return new LoopShapes(List.of(glob))
        .of(new Thread(thread), Stream.of(frames).map(LoopShapesTest::frame).toList());
  }

  private static StackTraceElement frame(String text) {
    int dot = text.lastIndexOf('.');
    return new StackTraceElement(text.substring(0, dot), text.substring(dot + 1), null, -1);
  }
}
