package dev.loopwatch.demo.scenario;

import dev.loopwatch.demo.http.Request;
import dev.loopwatch.demo.http.Route;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A sign-up form takes names of up to 50 words. */
final class Redos implements Service {
  /** The space is optional, so a near miss is tried with every way of cutting it into words. */
  static final Pattern BACKTRACKING = Pattern.compile("^(\\w+\\s?){1,50}$");

  /** Takes the same names, and never gives back a letter. */
  static final Pattern LINEAR = Pattern.compile("^\\w++(?:\\s\\w++){0,49}+\\s?$");

  private static final int MAX_LETTERS = 30;

  private final Pattern words;
  private final boolean onNetty;
  private final String crafted;

  Redos(boolean fixed, boolean onNetty) throws IOException {
    this.words = fixed ? LINEAR : BACKTRACKING;
    this.onNetty = onNetty;
    Duration wanted = Duration.ofMillis(200);
    crafted =
        nearMiss(Sizing.exponential(wanted, MAX_LETTERS, n -> isValid(BACKTRACKING, nearMiss(n))));
  }

  @Override
  public Server start() {
    Map<String, Route> routes = Map.of("/signup", this::signUp);
    return onNetty ? Server.onNetty(routes) : Server.on(EventLoop.create(), () -> routes);
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(Traffic.HEALTH, Traffic.get("/signup?name=" + crafted, Duration.ofSeconds(1)));
  }

  private void signUp(Request request) {
    request.reply(isValid(words, request.text("name", "Ada")) ? "welcome" : "that is no name");
  }

  private static boolean isValid(Pattern words, String name) {
    return words.matcher(name).matches(); // blocks
  }

  private static String nearMiss(int letters) {
    return "a".repeat(letters) + "!";
  }
}
