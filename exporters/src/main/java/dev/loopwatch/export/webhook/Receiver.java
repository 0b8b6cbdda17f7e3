package dev.loopwatch.export.webhook;

import dev.loopwatch.export.HttpTarget;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The far end of a webhook. One thread posts; another may cut a post short.
 *
 * <p>It uses {@link HttpURLConnection} because that needs no optional module and leaves nothing of
 * ours behind. OkHttp starts java.util.logging and threads that outlive it, and on Java 17 the
 * JDK's newer client cannot be closed.
 */
final class Receiver {
  /**
   * How a post went.
   *
   * @param failure why the alert was not taken, with no secret in it; null if it was
   * @param retryAfter how long the receiver asked to be left alone
   */
  record Answer(@Nullable String failure, boolean retryable, Duration retryAfter) {}

  private record Call(HttpURLConnection connection, long deadline) {}

  private final HttpTarget target;
  private final Duration timeout;
  private volatile @Nullable Call call;

  Receiver(HttpTarget target, Duration timeout) {
    this.target = target;
    this.timeout = timeout;
  }

  Answer post(byte[] json) {
    try {
      HttpURLConnection connection = (HttpURLConnection) target.url().toURL().openConnection();
      call = new Call(connection, System.nanoTime() + timeout.toNanos());
      try {
        send(connection, json);
        return answer(connection.getResponseCode(), retryAfter(connection));
      } finally {
        call = null;
        connection.disconnect();
      }
    } catch (HttpRetryException challenge) {
      return answer(challenge.responseCode(), Duration.ZERO);
    } catch (IOException | RuntimeException failure) {
      // Any other message may quote the URL.
      boolean harmless =
          failure instanceof SocketException
              || failure instanceof SocketTimeoutException
              || failure instanceof SSLException;
      String reason = harmless ? failure.getMessage() : failure.getClass().getSimpleName();
      return new Answer("no answer from " + target + " (" + reason + ")", true, Duration.ZERO);
    }
  }

  /** Ends a post that is overdue. The read timeout never ends one whose answer trickles in. */
  void abortIfOverdue() {
    Call current = call;
    if (current != null && System.nanoTime() - current.deadline() > 0) {
      current.connection().disconnect();
    }
  }

  void abort() {
    Call current = call;
    if (current != null) {
      current.connection().disconnect();
    }
  }

  private void send(HttpURLConnection connection, byte[] json) throws IOException {
    connection.setRequestMethod("POST");
    connection.setConnectTimeout((int) timeout.toMillis());
    connection.setReadTimeout((int) timeout.toMillis());
    connection.setInstanceFollowRedirects(false);
    connection.setUseCaches(false);
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Accept", "*/*");
    connection.setRequestProperty("User-Agent", "loopwatch");
    connection.setRequestProperty("Connection", "close");
    if (target.authorization() != null) {
      connection.setRequestProperty("Authorization", target.authorization());
    }
    // Streaming also keeps the JDK from posting again by itself, or asking the application's
    // Authenticator.
    connection.setFixedLengthStreamingMode(json.length);
    connection.setDoOutput(true);
    try (OutputStream body = connection.getOutputStream()) {
      body.write(json);
    }
  }

  private Answer answer(int status, Duration retryAfter) {
    String failure = status / 100 == 2 ? null : target + " answered with status " + status;
    return new Answer(failure, status == 408 || status == 429 || status >= 500, retryAfter);
  }

  /** Reads the header in both of its forms: seconds, or a date. */
  private static Duration retryAfter(HttpURLConnection connection) {
    long seconds = connection.getHeaderFieldLong("Retry-After", -1);
    if (seconds >= 0) {
      return Duration.ofSeconds(seconds);
    }
    long now = System.currentTimeMillis();
    return Duration.ofMillis(Math.max(0, connection.getHeaderFieldDate("Retry-After", now) - now));
  }
}
