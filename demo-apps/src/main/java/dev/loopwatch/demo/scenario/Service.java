package dev.loopwatch.demo.scenario;

import dev.loopwatch.demo.http.Server;
import java.util.List;

/** A service, and the load that brings out its fault. */
public interface Service {
  Server start();

  /** Returns the load, which is the same with and without the fix. */
  List<Traffic> traffic();
}
