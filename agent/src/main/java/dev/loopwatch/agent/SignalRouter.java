package dev.loopwatch.agent;

import dev.loopwatch.agent.launch.Bridge;
import dev.loopwatch.core.blocking.ThreadFilter;
import dev.loopwatch.core.event.CallbackPhase;
import dev.loopwatch.core.guard.Lazy;
import dev.loopwatch.core.probe.GcRequests;
import dev.loopwatch.core.probe.LoopProbe;
import dev.loopwatch.core.probe.Loops;
import dev.loopwatch.core.probe.Signal;
import dev.loopwatch.core.request.Requests;
import dev.loopwatch.core.scheduler.SchedulerFinder;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes each signal from the bridge, on the application's thread, to that thread's loop. Tasks also
 * run on plain executors, so only a poll or a callback of the bundled loop makes a thread a loop.
 */
final class SignalRouter {
  /** The bundled loop's phases have the same order. */
  private static final CallbackPhase[] PHASES = CallbackPhase.values();

  private SignalRouter() {}

  /**
   * Claims the bridge, unless another agent has it.
   *
   * @param pools takes the signals of worker pools, with their kind
   */
  static boolean connect(
      Loops loops,
      GcRequests gcRequests,
      ObjIntConsumer<@Nullable Object> pools,
      Lazy<Requests> requests,
      BlockingMode blocking,
      SchedulerFinder schedulers,
      Survey survey,
      Consumer<Throwable> failures) {
    ThreadFilter filter = blocking.filter();
    return Bridge.claim(
        (callback, signal) -> begin(loops, callback, kindOf(signal), valueOf(signal)),
        () -> end(loops),
        runner -> queued(loops, runner),
        (subject, signal) -> {
          if (kindOf(signal) >= Signal.REQUEST_LEFT) {
            requests.get().signal(subject, kindOf(signal));
          } else if (kindOf(signal) >= Signal.FIRST_POOL_KIND) {
            pools.accept(subject, kindOf(signal));
          } else if (kindOf(signal) >= Signal.FIRST_BLOCKING_KIND) {
            if (filter.passes(kindOf(signal))) {
              blocking.signal(subject, kindOf(signal), valueOf(signal));
            }
          } else if (kindOf(signal) == Signal.TESTS) {
            blocking.serveTests(subject);
          } else if (kindOf(signal) == Signal.SCHEDULER_LEAD) {
            schedulers.note(subject);
          } else if (kindOf(signal) == Signal.ACCEPTED) {
            survey.accepted();
            accepted(loops, requests.ifMade());
          } else if (kindOf(signal) == Signal.REPEATED_LEAD) {
            schedulers.noteIfNew(subject);
          } else if (kindOf(signal) >= Signal.FIRST_SCHEDULER_KIND) {
            schedulers.signal(subject, kindOf(signal), valueOf(signal));
          } else if (kindOf(signal) == Signal.GC_ASKED) {
            gcRequests.begin();
          } else if (kindOf(signal) == Signal.GC_DONE) {
            gcRequests.end();
          } else {
            other(loops, subject, kindOf(signal), valueOf(signal));
          }
        },
        failures);
  }

  private static void begin(Loops loops, @Nullable Object callback, int kind, long value) {
    LoopProbe loop = loops.current();
    if (loop == null && kind == Signal.PHASED_BEGIN) {
      loop = loops.adoptCurrent(null);
    }
    if (loop != null) {
      CallbackPhase phase =
          kind == Signal.PHASED_BEGIN
              ? PHASES[(int) value & 0xFF]
              : kind == Signal.TASK_BEGIN ? CallbackPhase.TASK : CallbackPhase.POLL;
      loop.callbackBegin(callback, phase, value >> Byte.SIZE);
    }
  }

  private static void end(Loops loops) {
    LoopProbe loop = loops.current();
    if (loop != null) {
      loop.callbacks().end();
    }
  }

  private static void queued(Loops loops, @Nullable Object runner) {
    if (runner == null || runner == Thread.currentThread()) {
      LoopProbe loop = loops.current();
      if (loop != null) {
        loop.callbacks().queued();
      }
    }
  }

  /** A connection alone is not worth loading the trackers on its loop. */
  private static void accepted(Loops loops, @Nullable Requests requests) {
    if (requests != null && loops.current() != null) {
      requests.signal(null, Signal.ACCEPTED);
    }
  }

  private static void other(Loops loops, @Nullable Object subject, int kind, long value) {
    LoopProbe loop = loops.current();
    if (loop == null && isPoll(kind)) {
      loop = loops.adoptCurrent(subject);
    }
    if (loop == null) {
      if (kind == Signal.REGEX) {
        loops.regexBegin(subject, (int) value);
      }
      return;
    }
    switch (kind) {
      case Signal.SELECT_BEGIN -> {
        if (subject != null && loop.mayPoll() && loops.isOwnSelector(loop, subject)) {
          loop.pollBegin(subject, value != 0);
        }
      }
      case Signal.SELECT_END -> loop.pollEnd(subject);
      case Signal.POLL_BEGIN -> loop.pollBegin(null, true);
      case Signal.TIMED_POLL_BEGIN -> {
        if (value == 0) {
          loop.iterationAfterCallback();
        } else {
          loop.pollBegin(null, true);
        }
      }
      case Signal.POLL_END -> loop.pollEnd(null);
      case Signal.ITERATION -> loop.iteration();
      case Signal.TASK_QUEUE -> loop.callbacks().turnsTo(subject);
      case Signal.LISTENER -> loop.callbacks().calls(subject);
      case Signal.LOOP_ENDING -> loop.ending();
      case Signal.REGEX -> loop.callbacks().regexBegin(subject, (int) value);
      default -> {}
    }
  }

  private static boolean isPoll(int kind) {
    return kind == Signal.SELECT_BEGIN
        || kind == Signal.POLL_BEGIN
        || kind == Signal.TIMED_POLL_BEGIN
        || kind == Signal.ITERATION;
  }

  private static int kindOf(long signal) {
    return (int) signal & ((1 << Bridge.KIND_BITS) - 1);
  }

  private static long valueOf(long signal) {
    return signal >> Bridge.KIND_BITS;
  }
}
