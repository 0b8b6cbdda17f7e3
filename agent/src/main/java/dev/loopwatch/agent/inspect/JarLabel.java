package dev.loopwatch.agent.inspect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a jar says of itself.
 *
 * @param groups the Maven groups of the projects in it
 * @param released whether it has a version, and that is no snapshot
 * @param licensed whether it states a licence
 */
record JarLabel(Set<String> groups, boolean released, boolean licensed) {
  private static final int MAX_ENTRY_BYTES = 1 << 18;
  private static final Pattern VERSION_IN_NAME = Pattern.compile("[-_.]v?\\d");
  private static final Pattern POM = Pattern.compile("META-INF/maven/([^/]+)/[^/]+/pom\\.xml");
  private static final Pattern LICENCE_FILE = Pattern.compile("(?i)(META-INF/)?[^/]*licen[sc]e.*");
  private static final Pattern LICENCE_IN_POM = Pattern.compile("<license>\\s*<(name|url)>");

  static JarLabel read(File file) throws IOException {
    try (JarFile jar = new JarFile(file, false)) {
      Manifest manifest = jar.getManifest();
      Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
      boolean licensed = attributes.getValue("Bundle-License") != null;
      boolean released =
          isReleaseName(file.getName())
              || isRelease(attributes.getValue("Implementation-Version"))
              || isRelease(attributes.getValue("Bundle-Version"));
      Set<String> groups = new HashSet<>();
      for (Enumeration<JarEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
        JarEntry entry = entries.nextElement();
        String name = entry.getName();
        if (name.endsWith(".class") || entry.isDirectory()) {
          continue;
        }
        Matcher pom = POM.matcher(name);
        if (pom.matches()) {
          groups.add(pom.group(1));
          licensed = licensed || LICENCE_IN_POM.matcher(text(jar, name)).find();
          released = released || isRelease(version(text(jar, name.replace(".xml", ".properties"))));
        } else {
          licensed = licensed || LICENCE_FILE.matcher(name).matches();
        }
      }
      return new JarLabel(Set.copyOf(groups), released, licensed);
    }
  }

  /** Tells whether a Spring Boot jar's index of layers counts a nested jar as the application's. */
  static boolean isInApplicationLayer(File bootJar, String nested) throws IOException {
    try (JarFile jar = new JarFile(bootJar, false)) {
      String index = text(jar, "BOOT-INF/layers.idx");
      int layer = index.indexOf("- \"application\":");
      return layer >= 0 && index.indexOf('"' + nested + '"', layer) >= 0;
    }
  }

  static boolean isReleaseName(String fileName) {
    return VERSION_IN_NAME.matcher(fileName).find() && isRelease(fileName);
  }

  private static boolean isRelease(@Nullable String version) {
    return version != null && !version.contains("SNAPSHOT");
  }

  private static @Nullable String version(String pomProperties) {
    return pomProperties.lines().filter(line -> line.startsWith("version=")).findAny().orElse(null);
  }

  private static String text(JarFile jar, String name) throws IOException {
    JarEntry entry = jar.getJarEntry(name);
    if (entry == null) {
      return "";
    }
    try (InputStream in = jar.getInputStream(entry)) {
      return new String(in.readNBytes(MAX_ENTRY_BYTES), ISO_8859_1);
    }
  }
}
