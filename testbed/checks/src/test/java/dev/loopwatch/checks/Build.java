package dev.loopwatch.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles and packs an application in a directory, as its own build would. */
record Build(Path directory) {

  static String classPath(Object... entries) {
    return Arrays.stream(entries)
        .map(String::valueOf)
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Compiles one public class into the directory {@code into}, and returns that. */
  Path compile(String into, String className, String body, Object... classPath) throws IOException {
    int dot = className.lastIndexOf('.');
    String name = className.substring(dot + 1);
    String head = dot < 0 ? "" : "package " + className.substring(0, dot) + "; ";
    Path source = directory.resolve(name + ".java");
    Files.writeString(source, head + "public class " + name + " " + body);
    Path classes = directory.resolve(into);
    run("javac", "-proc:none", "-d", classes, "-cp", classPath(classPath), source);
    return classes;
  }

  /** Packs a directory with no compression, which is how Spring Boot needs nested jars. */
  Path jar(String name, Path contents, String... attributes) throws IOException {
    Path manifest = Files.write(directory.resolve("manifest"), List.of(attributes));
    Path jar = directory.resolve(name);
    Files.createDirectories(jar.getParent());
    run("jar", "-c", "-0", "-f", jar, "-m", manifest, "-C", contents, ".");
    return jar;
  }

  private static void run(String tool, Object... arguments) {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .as("%s %s", tool, List.of(words))
        .isZero();
  }
}
