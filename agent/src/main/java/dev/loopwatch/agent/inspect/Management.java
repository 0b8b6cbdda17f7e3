package dev.loopwatch.agent.inspect;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The only class that touches the management modules, which a trimmed runtime may lack. */
final class Management {
  /** HotSpot holds the monitor of an empty {@code int[]} while it links a class. */
  private static final String CLASS_LOCK = "[I";

  /** Looking the beans up is slow. */
  private static volatile @Nullable Management shared;

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
  private final List<GarbageCollectorMXBean> pausingCollectors = new ArrayList<>();

  private Management() {
    for (Object bean : collectors()) {
      // ZGC and Shenandoah report their concurrent work under this name.
      if (bean instanceof GarbageCollectorMXBean collector
          && !collector.getName().contains("Cycles")) {
        pausingCollectors.add(collector);
      }
    }
  }

  /** The public way first gives each bean its JMX name, which doubles the time for all of them. */
  private static List<?> collectors() {
    try {
      return (List<?>) ManagementInternals.get("getGarbageCollectorMXBeans");
    } catch (ReflectiveOperationException notOpened) {
      return ManagementFactory.getGarbageCollectorMXBeans();
    }
  }

  static @Nullable Management ifPresent() {
    try {
      if (shared == null && hasModule("java.management")) {
        shared = new Management();
      }
      return shared;
    } catch (LinkageError brokenForGood) {
      // A class that first loads on a full heap stays unusable. The agent can do without it.
      return null;
    }
  }

  /** Returns a HotSpot option's value, if this JVM has the option and can tell. */
  static Optional<String> vmOption(String name) {
    if (!hasModule("jdk.management")) {
      return Optional.empty();
    }
    try {
      return Optional.ofNullable(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class))
          .map(hotSpot -> hotSpot.getVMOption(name).getValue());
    } catch (IllegalArgumentException | LinkageError unknown) {
      return Optional.empty();
    }
  }

  private static boolean hasModule(String name) {
    return ModuleLayer.boot().findModule(name).isPresent();
  }

  long cpuNanos(long threadId) {
    return threads.isThreadCpuTimeSupported() ? threads.getThreadCpuTime(threadId) : -1;
  }

  /** Returns the bytes that a thread has ever allocated, or -1 if unknown. */
  long allocatedBytes(long threadId) {
    return hasModule("jdk.management")
            && threads instanceof com.sun.management.ThreadMXBean hotSpot
            && hotSpot.isThreadAllocatedMemorySupported()
        ? hotSpot.getThreadAllocatedBytes(threadId)
        : -1;
  }

  long gcPauseMillis() {
    long sum = 0;
    for (GarbageCollectorMXBean collector : pausingCollectors) {
      sum += Math.max(0, collector.getCollectionTime());
    }
    return sum;
  }

  long classesLoaded() {
    return classes.getTotalLoadedClassCount();
  }

  /** Describes threads in the order given. Any depth but 0 stops them all at one safepoint. */
  List<ThreadView> view(long[] ids, int depth) {
    List<ThreadView> views = new ArrayList<>(ids.length);
    for (ThreadInfo info : threads.getThreadInfo(ids, depth)) {
      views.add(info == null ? ThreadView.ENDED : view(info));
    }
    return views;
  }

  /** Describes a platform thread without its stack, which stops nobody. */
  ThreadView glance(Thread thread) {
    boolean wasBlocked = thread.getState() == Thread.State.BLOCKED;
    ThreadInfo info = threads.getThreadInfo(Clocks.id(thread));
    if (info == null) {
      return ThreadView.ENDED;
    }
    // The JVM's view calls a thread runnable that wants the monitor of an unmounted virtual one.
    boolean blocked = wasBlocked && thread.getState() == Thread.State.BLOCKED;
    return blocked && info.getThreadState() == Thread.State.RUNNABLE
        ? view(info).blocked()
        : view(info);
  }

  private static ThreadView view(ThreadInfo info) {
    String object = info.getLockInfo() == null ? null : info.getLockInfo().getClassName();
    if (info.getThreadState() == Thread.State.BLOCKED && CLASS_LOCK.equals(object)) {
      // Like a wait for another thread's static initialiser, this is no lock of the code's.
      return ThreadView.bare(
          info.getThreadName(), Thread.State.RUNNABLE, List.of(info.getStackTrace()));
    }
    // A thread in Object.wait is given an owner too, whenever another holds that monitor.
    boolean wantsLock =
        info.getThreadState() == Thread.State.BLOCKED
            || (object != null && object.endsWith("Sync"));
    return new ThreadView(
        info.getThreadName(),
        info.getThreadState(),
        info.isInNative(),
        object != null,
        wantsLock ? info.getLockOwnerId() : ThreadView.NOBODY,
        wantsLock ? info.getLockOwnerName() : null,
        info.getBlockedCount() + info.getWaitedCount(),
        List.of(info.getStackTrace()),
        false);
  }
}
