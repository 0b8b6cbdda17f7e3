package dev.loopwatch.demo.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loopwatch.demo.http.Request;
import dev.loopwatch.demo.http.Server;
import dev.loopwatch.loop.EventLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A rush of logins hashes passwords on the pool, which also reads files. The loop stays idle. */
final class PoolSaturation implements Service {
  private static final char[] PASSWORD = "correct horse".toCharArray();
  private static final byte[] SALT = "demo salt".getBytes(UTF_8);
  private static final int KEY_BYTES = 32;

  private record Login(Request request, int rounds) {}

  private final EventLoop loop = EventLoop.create();
  private final Path page = TempFiles.holding("<h1>Welcome</h1>");
  private final Queue<Login> waiting = new ArrayDeque<>();
  private final int rounds;
  private final int maxHashing;
  private int hashing;

  PoolSaturation(boolean fixed) throws IOException {
    rounds = Sizing.proportional(Duration.ofMillis(100), PoolSaturation::hashHere);
    // The fix leaves threads for other jobs and a core for the loop. Only logins wait then.
    int spare = Math.min(loop.pool().size() / 2, Runtime.getRuntime().availableProcessors() - 1);
    maxHashing = fixed ? Math.max(1, spare) : Integer.MAX_VALUE;
  }

  @Override
  public Server start() {
    return Server.on(loop, () -> Map.of("/login", this::logIn, "/page", this::page));
  }

  @Override
  public List<Traffic> traffic() {
    return List.of(
        Traffic.HEALTH,
        Traffic.get("/page", Duration.ofMillis(40)),
        Traffic.burst(16, "/login?rounds=" + rounds, Duration.ofMillis(2500)));
  }

  private void page(Request request) {
    request.reply(loop.pool().readFile(page).then(bytes -> new String(bytes, UTF_8)));
  }

  private void logIn(Request request) {
    waiting.add(new Login(request, request.count("rounds")));
    hashWaiting();
  }

  private void hashWaiting() {
    while (hashing < maxHashing && !waiting.isEmpty()) {
      Login login = waiting.remove();
      hashing++;
      login
          .request()
          .reply(
              loop.pool()
                  .pbkdf2(PASSWORD, SALT, login.rounds(), KEY_BYTES)
                  .always(this::hashed)
                  .then(key -> "logged in"));
    }
  }

  private void hashed() {
    hashing--;
    hashWaiting();
  }

  private static void hashHere(int rounds) {
    try {
      SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(new PBEKeySpec(PASSWORD, SALT, rounds, KEY_BYTES * Byte.SIZE));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
