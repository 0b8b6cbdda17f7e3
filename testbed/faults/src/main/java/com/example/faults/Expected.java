package com.example.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The right verdict on a fault.
 *
 * @param cause null for a healthy control, which must give no stall
 * @param file the culprit's source file, such as {@code Waiting.java}; null if nobody is to blame
 * @param line the culprit's line; 0 if nobody is to blame
 * @param detail fields of the stall's detail, each with the text that its value should hold
 */
public record Expected(
    @Nullable String cause, @Nullable String file, int line, Map<String, String> detail) {

  /** Returns the verdict on a fault that is named as for {@link Faults#run}. */
  public static Expected of(String name) {
    Fault fault = Faults.named(name);
    String file = fault.body().getClass().getNestHost().getSimpleName() + ".java";
    List<String> lines = source(file);
    for (int i = 0; i < lines.size(); i++) {
      String[] codeAndNames = lines.get(i).split("// blame: ", 2);
      if (codeAndNames.length == 2 && List.of(codeAndNames[1].split(" ")).contains(fault.name())) {
        return new Expected(fault.cause(), file, i + 1, fault.detail());
      }
    }
    return new Expected(fault.cause(), null, 0, fault.detail());
  }

  /** Returns the culprit as the console shows it, such as {@code Waiting.java:42}. */
  public String location() {
    return file + ":" + line;
  }

  private static List<String> source(String file) {
    try (InputStream in = Objects.requireNonNull(Expected.class.getResourceAsStream(file), file)) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
