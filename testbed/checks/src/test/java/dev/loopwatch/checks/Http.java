package dev.loopwatch.checks;

import dev.loopwatch.harness.Patience;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Asks a loopback port of a process that the test started. */
final class Http {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  private Http() {}

  static String get(int port, String target) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
            .timeout(Patience.LIMIT)
            .build();
    return CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body();
  }
}
