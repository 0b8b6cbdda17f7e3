package dev.loopwatch.agent.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainProgramTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Main-Class: com.acme.Shop\n",
        "Main-Class: org.springframework.boot.loader.JarLauncher\nStart-Class: com.acme.Shop\n",
        "Main-Class: io.vertx.core.Launcher\nMain-Verticle: java:com.acme.Shop\n"
      })
  void aJarsManifestNamesTheApplication(String manifest) throws IOException {
    Path jar = Jars.write(directory.resolve("my shop.jar"), Map.of(Jars.MANIFEST, manifest));

    assertThat(MainProgram.of(jar + " --port 80", jar.toString()))
        .isEqualTo(new MainProgram("com.acme.Shop", "my shop.jar"));
  }

  @Test
  void aClassIsItsOwnName() {
    assertThat(MainProgram.of("com.acme.Shop in.jar", "lib/a.jar"))
        .isEqualTo(new MainProgram("com.acme.Shop", "com.acme.Shop"));
  }

  @Test
  void aSourceFileDeclaresItsPackage() throws IOException {
    Path source = Files.writeString(directory.resolve("Shop.java"), "package com.acme;\n");

    assertThat(MainProgram.of("jdk.compiler/com.sun.tools.javac.launcher.Main " + source, ""))
        .isEqualTo(new MainProgram("com.acme.Shop", "com.acme.Shop"));
  }

  @Test
  void anEmbeddedJvmHasNoMainClass() {
    assertThat(MainProgram.of("", "")).isEqualTo(new MainProgram(null, "java"));
  }
}
