package dev.loopwatch.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopwatch.harness.Project;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What loopwatch.jar holds, which -javaagent puts on the application's class path. */
class JarIT {
  private static final String LAUNCH = "dev/loopwatch/agent/launch/";

  @AutoClose private final ZipFile jar;
  private final List<String> names;

  JarIT() throws IOException {
    jar = new ZipFile(Project.agentJar().toFile());
    names = jar.stream().map(ZipEntry::getName).toList();
  }

  @Test
  void theApplicationFindsNoClassOrServiceOfALibrary() {
    assertThat(names)
        .filteredOn(name -> name.endsWith(".class"))
        .allMatch(n -> n.startsWith(LAUNCH));
    assertThat(names)
        .filteredOn(name -> !name.startsWith("private/") && !name.startsWith(LAUNCH))
        .allMatch(name -> name.matches("META-INF/(MANIFEST.MF|LICENSE|licenses/.*)"));
  }

  @Test
  void theEntryPointsLoadOnJava8ToSayThatItIsTooOld() throws IOException {
    int majorVersion = ByteBuffer.wrap(read(LAUNCH + "Entry.class")).getShort(6);

    assertThat(majorVersion).isEqualTo(52);
  }

  @Test
  void everyLibraryIsListedWithItsLicence() throws IOException {
    String list = new String(read("META-INF/licenses/THIRD-PARTY.txt"), StandardCharsets.UTF_8);

    assertThat(names)
        .filteredOn(name -> name.endsWith(".classdata"))
        .map(name -> name.replaceAll("^private/((?:(?:com|org|net|io|dev)/)?[^/]+/).*", "$1"))
        .filteredOn(folder -> !folder.equals("dev/loopwatch/") && !folder.equals("java/"))
        .allMatch(list::contains);
    assertThat(names)
        .contains(
            "META-INF/LICENSE",
            "META-INF/licenses/byte-buddy/ASM",
            "META-INF/licenses/HdrHistogram/LICENSE.txt",
            "META-INF/licenses/jackson-core/NOTICE",
            "META-INF/licenses/jline/LICENSE",
            "META-INF/licenses/uplot/LICENSE");
  }

  private byte[] read(String name) throws IOException {
    return jar.getInputStream(jar.getEntry(name)).readAllBytes();
  }
}
