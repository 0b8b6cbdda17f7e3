package dev.loopwatch.core.event;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnerTest {
  @ParameterizedTest
  @CsvSource({
    "Main, ''",
    "shop.Main, shop.",
    "shop.web.api.Main, shop.",
    "com.Main, com.",
    "com.acme.Main, com.acme.",
    "com.acme.shop.web.Main, com.acme.",
    "io.netty.channel.Channel, io.netty.",
    "io.github.Main, io.github.",
    "io.github.ann.shop.Main, io.github.ann.",
    "uk.co.acme.Main, uk.co.acme."
  })
  void theLeadingPackagesNameTheOwner(String className, String owner) {
    assertThat(Owner.of(className)).isEqualTo(owner);
  }
}
