package dev.loopwatch.agent.diagnose;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** Tells the frames that only pass work on: filters, interceptors and aspects. */
final class Relays {
  /** Methods of frameworks by which one handler leaves a request to the next. */
  private static final Set<String> TO_NEXT_HANDLER =
      Set.of("fireChannelRead", "iterateNext", "handleRequest", "onHalfClose", "doFilter", "serve");

  /** What a handler calls to get to one of those: Vert.x's {@code next}, Netty's adapter. */
  private static final Set<String> ON_THE_WAY = Set.of("next", "channelRead");

  private static final Set<String> OUTBOUND = Set.of("write", "flush");

  private Relays() {}

  static boolean entersNextHandler(StackTraceElement frame) {
    return TO_NEXT_HANDLER.contains(frame.getMethodName());
  }

  /** Returns the indexes of the relays among the {@code own} frames of a stack, top first. */
  static BitSet among(List<StackTraceElement> frames, IntPredicate own) {
    BitSet relays = new BitSet();
    // Once a handler has called the next, all of its frames only wait for that one.
    boolean passedOn = false;
    for (int i = 1; i < frames.size(); i++) {
      if (own.test(i)) {
        passedOn |= callsNextHandler(frames, i);
        relays.set(
            i, passedOn || isAroundAdvice(frames.get(i - 1)) || isOutboundHandler(frames, i));
      } else if (entersNextHandler(frames.get(i))) {
        passedOn = false;
      }
    }
    return relays;
  }

  private static boolean callsNextHandler(List<StackTraceElement> frames, int index) {
    int at =
        index > 1 && ON_THE_WAY.contains(frames.get(index - 1).getMethodName())
            ? index - 2
            : index - 1;
    StackTraceElement callee = frames.get(at);
    return entersNextHandler(callee) && Packages.isLibrary(callee.getClassName(), "");
  }

  /** AspectJ and Spring call it a join point, the AOP Alliance and Jakarta an invocation. */
  private static boolean isAroundAdvice(StackTraceElement callee) {
    String name = callee.getClassName();
    return callee.getMethodName().equals("proceed")
        && (name.contains("JoinPoint") || name.contains("Invocation"));
  }

  /** Netty's pipeline called the frame, and the frame calls the same method of the pipeline. */
  private static boolean isOutboundHandler(List<StackTraceElement> frames, int index) {
    StackTraceElement callee = frames.get(index - 1);
    return OUTBOUND.contains(callee.getMethodName())
        && index + 1 < frames.size()
        && frames.get(index + 1).getClassName().endsWith("ChannelHandlerContext")
        && frames.get(index).getMethodName().equals(callee.getMethodName())
        && callee.getClassName().contains("netty.channel.");
  }
}
