package dev.loopwatch.export.otel;

import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where one signal goes. Its settings are checked here first, because the SDK's and OkHttp's own
 * complaints quote them, secrets included.
 *
 * @param signal {@code metrics} or {@code logs}
 * @param address scheme, host and port: the part of the endpoint that may be shown
 * @param credentials a header for the endpoint's user and password, which OkHttp would ignore
 */
record Destination(String signal, String address, Map<String, String> credentials) {
  private static final Pattern HEADER_NAME = Pattern.compile("[!-9;-~]+");
  private static final Pattern HEADER_VALUE = Pattern.compile("[\\t -~]*");

  /** Returns where {@code signal} goes, unless it is not to be sent. */
  static Optional<Destination> of(String signal, OtelConfig config) {
    String endpoint = endpoint(signal, config);
    boolean onlyTheOther =
        endpoint == null
            && (endpoint("metrics", config) != null || endpoint("logs", config) != null);
    if (isOff(signal, config) || onlyTheOther || config.getBoolean("otel.sdk.disabled", false)) {
      return Optional.empty();
    }
    Map<String, String> headers = headers(config.otlpName(signal, "headers"), config);
    boolean grpc = "grpc".equals(config.getString(config.otlpName(signal, "protocol")));
    if (endpoint == null) {
      return Optional.of(
          new Destination(signal, "http://localhost:" + (grpc ? 4317 : 4318), Map.of()));
    }
    URI uri = parse(config.otlpName(signal, "endpoint"), endpoint, grpc);
    // URI finds no host or user where the host has an underscore, as Compose services may.
    String authority = uri.getRawAuthority();
    int at = authority.lastIndexOf('@');
    String address = uri.getScheme() + "://" + authority.substring(at + 1);
    boolean basic =
        at >= 0 && headers.keySet().stream().noneMatch("Authorization"::equalsIgnoreCase);
    return Optional.of(
        new Destination(signal, address, basic ? basicAuth(authority.substring(0, at)) : Map.of()));
  }

  /** Any other exporter that is named there, such as {@code prometheus}, is the application's. */
  static boolean isOff(String signal, OtelConfig config) {
    return config.getString("otel." + signal + ".exporter", "").equalsIgnoreCase("none");
  }

  private static @Nullable String endpoint(String signal, OtelConfig config) {
    return config.getString(config.otlpName(signal, "endpoint"));
  }

  private static URI parse(String name, String endpoint, boolean grpc) {
    String malformed = name + " must be a URL that starts with http:// or https://";
    URI uri;
    try {
      uri = new URI(endpoint);
    } catch (URISyntaxException quotesTheEndpoint) {
      throw new ConfigurationException(malformed);
    }
    if (uri.getRawAuthority() == null || !endpoint.matches("(?i)https?://.*")) {
      throw new ConfigurationException(malformed);
    }
    if (!uri.getRawAuthority().matches("(.*@)?(\\[.+]|[^:@]+)(:\\d{1,5})?")
        || uri.getPort() > 65535) {
      throw new ConfigurationException(name + " has a malformed host or port");
    }
    if (uri.getRawQuery() != null || uri.getRawFragment() != null) {
      throw new ConfigurationException(
          name + " must have no query or fragment; give keys in " + OtelConfig.OTLP + "headers");
    }
    if (grpc && uri.getRawPath().length() > 1) {
      throw new ConfigurationException(name + " must have no path with grpc");
    }
    return uri;
  }

  private static Map<String, String> headers(String name, OtelConfig config) {
    Map<String, String> headers = config.getMap(name);
    headers.forEach(
        (key, value) -> {
          if (!HEADER_NAME.matcher(key).matches() || !isHeaderValue(value)) {
            throw new ConfigurationException(
                name + " must be name=value pairs of printable ASCII, with % written as %25");
          }
        });
    return headers;
  }

  private static boolean isHeaderValue(String encoded) {
    try {
      return HEADER_VALUE.matcher(URLDecoder.decode(encoded, StandardCharsets.UTF_8)).matches();
    } catch (IllegalArgumentException badEscape) {
      return false;
    }
  }

  private static Map<String, String> basicAuth(String userInfo) {
    String plain = URLDecoder.decode(userInfo.replace("+", "%2B"), StandardCharsets.UTF_8);
    byte[] pair = (plain.contains(":") ? plain : plain + ":").getBytes(StandardCharsets.UTF_8);
    return Map.of("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
  }

  @Override
  public String toString() {
    return signal + " to " + address;
  }
}
