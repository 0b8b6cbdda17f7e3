package dev.loopwatch.agent.weave;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HookIndexTest {
  private final HookIndex index = new HookIndex();

  @ParameterizedTest
  @CsvSource({
    "/nio/NioEventLoop, io/netty/channel/nio/NioEventLoop, true",
    "/nio/NioEventLoop, shaded/io/netty/channel/nio/NioEventLoop, true",
    "/nio/NioEventLoop, io/netty/channel/epoll/NioEventLoop, false",
    "/Loop, acme/TinyLoop, false",
    "/Loop$1, acme/Loop$1, true",
    "/a, obfuscated/a, true",
    "/b/Io, a/b/Io, true",
    "/Loop, L, false"
  })
  void aClassIsFoundByTheEndOfEitherOfItsNames(String suffix, String name, boolean found) {
    index.add(Hook.on(suffix, "run"));

    assertThat(index.of(name)).hasSize(found ? 1 : 0);
    assertThat(index.anyFor(name.replace('/', '.'))).isEqualTo(found);
  }

  @Test
  void hooksKeepTheirOrderWhichDecidesThatOfTheirCalls() {
    Hook first = Hook.on("/Loop", "first");
    Hook second = Hook.on("acme/Loop", "second");
    index.add(first);
    index.add(Hook.on("/OtherLoop", "between"));
    index.add(second);

    assertThat(index.of("acme/Loop")).containsExactly(first, second);
  }
}
