package dev.loopwatch.agent.hook;

import dev.loopwatch.agent.watch.Signal;
import java.util.ArrayList;
import java.util.List;

/** Netty 4.1 and 4.2, on every transport. NIO's poll is among the {@link JdkHooks}. */
final class NettyHooks {
  private static final String EXECUTOR = "/util/concurrent/SingleThreadEventExecutor";

  private NettyHooks() {}

  static List<Hook> all() {
    List<Hook> hooks = new ArrayList<>();
    hooks.add(
        Hook.on("/util/concurrent/AbstractEventExecutor", "safeExecute")
            .entry(Signal.TASK_BEGIN, new Operand.Argument(0))
            .exit(Signal.CALLBACK_END));
    hooks.add(
        Hook.on(EXECUTOR, "runAllTasks").entry(Signal.TASK_QUEUE, new Operand.Field("taskQueue")));
    hooks.add(Hook.on(EXECUTOR, "addTask").entry(Signal.QUEUED, new Operand.Field("thread")));
    // A graceful shutdown calls this before each sleep of its quiet period.
    hooks.add(
        Hook.on("/util/concurrent/AbstractScheduledEventExecutor", "cancelScheduledTasks")
            .entry(Signal.LOOP_ENDING));

    // The channels' side of processSelectedKey, whose own class has the endless frame in 4.1.
    hooks.add(io("/channel/nio/AbstractNioByteChannel$NioByteUnsafe", "read"));
    hooks.add(io("/channel/nio/AbstractNioMessageChannel$NioMessageUnsafe", "read"));
    hooks.add(io("/channel/nio/AbstractNioChannel$AbstractNioUnsafe", "finishConnect"));
    hooks.add(io("/channel/nio/AbstractNioChannel$AbstractNioUnsafe", "forceFlush"));

    hooks.add(poll("/channel/epoll/Native", "epollWait"));
    hooks.add(poll("/channel/epoll/Native", "epollBusyWait"));
    for (String unsafe :
        List.of(
            "AbstractEpollStreamChannel$EpollStreamUnsafe",
            "AbstractEpollServerChannel$EpollServerSocketUnsafe",
            "EpollDatagramChannel$EpollDatagramChannelUnsafe",
            "EpollDomainSocketChannel$EpollDomainUnsafe")) {
      hooks.add(io("/channel/epoll/" + unsafe, "epollInReady"));
    }
    hooks.add(io("/channel/epoll/AbstractEpollChannel$AbstractEpollUnsafe", "epollOutReady"));
    hooks.add(io("/channel/epoll/AbstractEpollChannel$AbstractEpollUnsafe", "epollRdHupReady"));

    hooks.add(poll("/channel/uring/IoUringIoHandler", "submitAndWaitWithTimeout"));
    // A busy io_uring loop skips the system call, so each iteration counts as a poll.
    hooks.add(Hook.on("/channel/SingleThreadIoEventLoop", "runIo").entry(Signal.ITERATION));
    hooks.add(io("/channel/uring/IoUringIoHandler$DefaultIoUringIoRegistration", "handle"));

    hooks.add(poll("/channel/kqueue/Native", "keventWait"));
    hooks.add(io("/channel/kqueue/AbstractKQueueChannel$AbstractKQueueUnsafe", "readReady"));
    hooks.add(io("/channel/kqueue/AbstractKQueueChannel$AbstractKQueueUnsafe", "writeReady"));
    return hooks;
  }

  private static Hook poll(String classSuffix, String method) {
    return Hook.on(classSuffix, method).entry(Signal.POLL_BEGIN).exit(Signal.POLL_END);
  }

  private static Hook io(String classSuffix, String method) {
    return Hook.on(classSuffix, method)
        .entry(Signal.IO_BEGIN, Operand.THIS)
        .exit(Signal.CALLBACK_END);
  }
}
