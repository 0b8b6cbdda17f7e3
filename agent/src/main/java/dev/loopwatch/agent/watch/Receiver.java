package dev.loopwatch.agent.watch;

import dev.loopwatch.agent.launch.Bridge;
import dev.loopwatch.export.Phase;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes each signal from the bridge, on the application's thread, to that thread's loop. */
public final class Receiver implements ObjLongConsumer<@Nullable Object> {
  /** The bundled loop's phases have the same order. */
  private static final Phase[] PHASES = Phase.values();

  private final Loops loops;
  private final ObjIntConsumer<@Nullable Object> pools;

  /** Signals from {@link Signal#FIRST_POOL_KIND} up go to {@code pools}, with their kind. */
  public Receiver(Loops loops, ObjIntConsumer<@Nullable Object> pools) {
    this.loops = loops;
    this.pools = pools;
  }

  @Override
  public void accept(@Nullable Object subject, long signal) {
    int kind = (int) signal & ((1 << Bridge.KIND_BITS) - 1);
    long value = signal >> Bridge.KIND_BITS;
    if (kind >= Signal.FIRST_POOL_KIND) {
      pools.accept(subject, kind);
      return;
    }
    LoopState loop = loops.current();
    if (loop == null) {
      // Tasks also run on plain executors, so only these can show that a thread is a loop.
      boolean telling =
          kind == Signal.SELECT_BEGIN
              || kind == Signal.POLL_BEGIN
              || kind == Signal.ITERATION
              || kind == Signal.PHASED_BEGIN;
      loop = telling ? loops.adoptCurrent(kind == Signal.SELECT_BEGIN ? subject : null) : null;
      if (loop == null) {
        return;
      }
    }
    switch (kind) {
      case Signal.CALLBACK_END -> loop.callbacks().end();
      case Signal.TASK_BEGIN -> loop.callbackBegin(subject, Phase.TASK, 0);
      case Signal.IO_BEGIN -> loop.callbackBegin(subject, Phase.POLL, 0);
      case Signal.PHASED_BEGIN ->
          loop.callbackBegin(subject, PHASES[(int) value & 0xFF], value >> Byte.SIZE);
      case Signal.QUEUED -> {
        if (subject == null || subject == loop.thread()) {
          loop.callbacks().queued();
        }
      }
      default -> acceptRarer(loop, subject, kind, value);
    }
  }

  /** Kept apart so that the path of every callback is small enough for the JIT to inline. */
  private void acceptRarer(LoopState loop, @Nullable Object subject, int kind, long value) {
    switch (kind) {
      case Signal.SELECT_BEGIN -> {
        if (subject != null && loop.mayPoll() && loops.isOwnSelector(loop, subject)) {
          loop.pollBegin(subject, value != 0);
        }
      }
      case Signal.SELECT_END -> loop.pollEnd(subject);
      case Signal.POLL_BEGIN -> loop.pollBegin(null, true);
      case Signal.POLL_END -> loop.pollEnd(null);
      case Signal.ITERATION -> loop.iteration();
      case Signal.TASK_QUEUE -> loop.callbacks().turnsTo(subject);
      case Signal.LOOP_ENDING -> loop.ending();
      case Signal.REGEX -> loop.callbacks().regexBegin(subject, (int) value);
      default -> {}
    }
  }
}
