package dev.loopwatch.agent.watch;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from a thread and its stack whether it runs a loop, and whose. */
public final class LoopShapes {
  static final String BUNDLED = "loop-runtime";
  static final String NIO = "nio";

  /** The classes whose {@code run} is a Netty loop, and the handlers that poll for it in 4.2. */
  private static final List<String> NETTY_41_LOOPS =
      List.of(
          ".channel.nio.NioEventLoop",
          ".channel.epoll.EpollEventLoop",
          ".channel.kqueue.KQueueEventLoop");

  private static final String NETTY_42_LOOP = ".channel.SingleThreadIoEventLoop";

  /**
   * A loop as its stack shows it.
   *
   * @param polling whether it is in its own poll, as opposed to one inside a callback
   */
  record Shape(String framework, boolean polling) {}

  private final List<String> globs;

  /** Other selector threads are loops only if one of {@code globs} matches their name. */
  public LoopShapes(List<String> globs) {
    this.globs = globs;
  }

  /** Returns the loop that {@code frames}, top first, show on {@code thread}, or null. */
  @Nullable Shape of(Thread thread, List<StackTraceElement> frames) {
    for (int i = frames.size() - 1; i >= 0; i--) {
      String type = frames.get(i).getClassName();
      if (!frames.get(i).getMethodName().startsWith("run")) {
        continue;
      }
      List<StackTraceElement> above = frames.subList(0, i);
      if (type.equals("dev.loopwatch.loop.EventLoop")) {
        boolean inPool = thread.getClass().getName().equals("dev.loopwatch.loop.PoolThread");
        return inPool ? null : new Shape(BUNDLED, has(above, "dev.loopwatch.loop.Poller", "await"));
      }
      if (type.endsWith(".xnio.nio.WorkerThread")) {
        return new Shape(
            "undertow",
            selects(above)
                && onlyIn(above, ".xnio.nio.WorkerThread")
                && !has(above, "WorkerThread", "safeRun"));
      }
      if (type.endsWith(NETTY_42_LOOP) || NETTY_41_LOOPS.stream().anyMatch(type::endsWith)) {
        // A loop of local channels parks where no hook sees it.
        return has(above, ".channel.local.LocalIoHandler", "run")
            ? null
            : new Shape(nettyUser(thread, type), nettyPolls(above));
      }
    }
    return selects(frames) && isNamed(thread) ? new Shape(NIO, true) : null;
  }

  private static String nettyUser(Thread thread, String loopClass) {
    String threadClass = thread.getClass().getName();
    if (threadClass.contains(".vertx.core.")) {
      return "vertx";
    }
    if (threadClass.contains("reactor.netty.")) {
      return "reactor-netty";
    }
    return loopClass.contains(".grpc.netty.") || thread.getName().startsWith("grpc-")
        ? "grpc"
        : "netty";
  }

  private static boolean nettyPolls(List<StackTraceElement> frames) {
    boolean polls =
        selects(frames)
            || has(frames, ".channel.epoll.Native", "epollWait")
            || has(frames, ".channel.epoll.Native", "epollBusyWait")
            || has(frames, ".channel.kqueue.Native", "keventWait")
            || has(frames, ".channel.uring.IoUringIoHandler", "submitAndWaitWithTimeout");
    return polls && onlyIn(frames, ".channel.") && !has(frames, "", "processSelectedKey");
  }

  private static boolean selects(List<StackTraceElement> frames) {
    return has(frames, "sun.nio.ch.SelectorImpl", "lockAndDoSelect");
  }

  private static boolean has(List<StackTraceElement> frames, String classSuffix, String method) {
    return frames.stream()
        .anyMatch(
            frame ->
                frame.getMethodName().equals(method) && frame.getClassName().endsWith(classSuffix));
  }

  /**
   * Returns whether every frame is the JDK's, the agent's, or in a class named with {@code part}.
   */
  private static boolean onlyIn(List<StackTraceElement> frames, String part) {
    return frames.stream()
        .map(StackTraceElement::getClassName)
        .allMatch(
            type ->
                type.contains(part)
                    || type.startsWith("java.")
                    || type.startsWith("sun.")
                    || type.startsWith("jdk.")
                    || type.startsWith("dev.loopwatch.agent."));
  }

  private boolean isNamed(Thread thread) {
    return globs.stream().anyMatch(glob -> thread.getName().matches(regexOf(glob)));
  }

  private static String regexOf(String glob) {
    return Stream.of(glob.split(""))
        .map(
            character ->
                switch (character) {
                  case "*" -> ".*";
                  case "?" -> ".";
                  default -> Pattern.quote(character);
                })
        .collect(Collectors.joining());
  }
}
