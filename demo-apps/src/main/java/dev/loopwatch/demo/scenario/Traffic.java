package dev.loopwatch.demo.scenario;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** One kind of request, of which a burst is sent in each period. */
public final class Traffic {
  /** The bystander, who asks for nothing slow and suffers with the loop. */
  static final Traffic HEALTH = get("/health", Duration.ofMillis(40));

  private final String target;
  private final byte[] body;
  private final int burst;
  private final Duration period;

  private Traffic(String target, byte[] body, int burst, Duration period) {
    this.target = target;
    this.body = body;
    this.burst = burst;
    this.period = period;
  }

  static Traffic get(String target, Duration period) {
    return burst(1, target, period);
  }

  static Traffic burst(int requests, String target, Duration period) {
    return new Traffic(target, new byte[0], requests, period);
  }

  static Traffic post(String target, byte[] body, Duration period) {
    return new Traffic(target, body, 1, period);
  }

  /** Returns the path with its parameters. */
  public String target() {
    return target;
  }

  public String path() {
    return target.replaceFirst("\\?.*", "");
  }

  public byte[] body() {
    return body;
  }

  public int burst() {
    return burst;
  }

  public Duration period() {
    return period;
  }

  /** Returns a shell command that sends one burst. A body is put in a temporary file for it. */
  public String curl(String url) {
    String curl = "curl " + (body.length == 0 ? "" : "--data-binary @'" + bodyFile() + "' ");
    String one = curl + "'" + url + target + "'";
    return burst == 1 ? one : "for i in $(seq " + burst + "); do " + one + " & done; wait";
  }

  private Path bodyFile() {
    try {
      return Files.write(TempFiles.create(), body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
