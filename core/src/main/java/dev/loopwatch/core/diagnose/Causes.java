package dev.loopwatch.core.diagnose;

import static dev.loopwatch.core.stack.Packages.startsWithAny;
import static dev.loopwatch.core.stack.Packages.words;

import dev.loopwatch.core.event.Cause;
import dev.loopwatch.core.event.Circumstance;
import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.stack.Blame;
import dev.loopwatch.core.stack.FrameRole;
import dev.loopwatch.core.stack.Frames;
import dev.loopwatch.core.stack.JdkActivity;
import dev.loopwatch.core.stack.KnownFrames;
import dev.loopwatch.core.stack.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cause from one sample. The top frame often misleads, so the rules look at the whole
 * call into the JDK, and for lookups and class loading at the whole stack. Each table holds
 * prefixes of {@code class.method}.
 */
public final class Causes {

  private static final List<String> SOCKET =
      words(
          """
          java.net.Socket. java.net.Socket$ java.net.SocketInputStream java.net.SocketOutputStream
          java.net.ServerSocket. java.net.DatagramSocket. java.net.InetAddress.isReachable
          sun.nio.ch.NioSocketImpl sun.nio.ch.Socket sun.nio.ch.ServerSocket sun.nio.ch.Datagram
          sun.nio.ch.Net. sun.nio.ch.SelectorImpl. sun.nio.ch.PendingFuture.get""");

  /** Clients of the JDK's that park the caller while another thread reads the socket. */
  private static final List<String> NETWORK_CLIENT =
      words(
          "jdk.internal.net.http. sun.net.www.protocol.http sun.net.www.http. com.sun.jndi.ldap.");

  private static final List<String> FILE =
      words(
          """
          java.io.File java.io.RandomAccessFile java.io.UnixFileSystem java.io.WinNTFileSystem
          java.nio.file.File java.nio.MappedMemoryUtils. sun.nio.ch.File sun.nio.fs.""");

  /** These only work on a name. Where one does ask the disk, it is through another of the above. */
  private static final List<String> FILE_NAME =
      words(
          """
          java.io.File.<init> java.io.File.getName java.io.File.getPa java.io.File.getAbsolute
          java.io.File.to java.io.File.hashCode java.io.File.equals java.io.File.compareTo
          java.io.UnixFileSystem.normalize java.io.UnixFileSystem.resolve
          java.io.UnixFileSystem.prefixLength java.io.UnixFileSystem.hashCode
          java.io.UnixFileSystem.compare sun.nio.fs.UnixPath. sun.nio.fs.UnixFileSystem.getPath
          sun.nio.fs.Util.""");

  private static final List<String> PIPE =
      words("sun.nio.ch.SourceChannelImpl. sun.nio.ch.SinkChannelImpl.");
  private static final List<String> LOCK =
      words(
          """
          java.util.concurrent.locks.ReentrantLock java.util.concurrent.locks.ReentrantReadWriteLock
          java.util.concurrent.locks.StampedLock""");

  private static final List<String> CHILD_PROCESS =
      words("java.lang.ProcessImpl. java.lang.Process.waitFor");
  private static final List<String> SLEEP = words("java.lang.Thread.sleep");
  private static final List<String> PARK =
      words("jdk.internal.misc.Unsafe.park java.util.concurrent.locks.LockSupport.park");
  private static final List<String> TIMED_PARK =
      words(
          "java.util.concurrent.locks.LockSupport.parkNanos java.util.concurrent.locks.LockSupport.parkUntil");
  private static final List<String> MONITOR_WAIT = words("java.lang.Object.wait");
  private static final List<String> REGEX = words("java.util.regex.");

  private static final List<String> COLLECT = words("java.lang.Runtime.gc");
  private static final List<String> DIRECT_MEMORY = words("java.nio.Bits.reserveMemory");

  private static final List<String> CHANNEL =
      words(
          "sun.nio.ch.SocketChannelImpl. sun.nio.ch.ServerSocketChannelImpl. sun.nio.ch.DatagramChannelImpl.");

  private static final List<String> STREAM =
      words(
          """
          sun.nio.ch.SocketAdaptor sun.nio.ch.SocketInputStream sun.nio.ch.SocketOutputStream
          sun.nio.ch.ChannelInputStream java.nio.channels.Channels sun.nio.ch.Net.poll""");

  private static final List<String> FULL_QUEUE =
      words(
          """
          java.util.concurrent.ArrayBlockingQueue.put java.util.concurrent.ArrayBlockingQueue.offer
          java.util.concurrent.LinkedBlockingQueue.put java.util.concurrent.LinkedBlockingQueue.offer
          java.util.concurrent.LinkedBlockingDeque.put java.util.concurrent.LinkedBlockingDeque.offer""");

  private Causes() {}

  /**
   * Returns what the thread was doing. {@link Cause#CPU} means only that it could run.
   *
   * @param blame the stack's culprit
   */
  public static Cause of(Snapshot snapshot, @Nullable Blame blame, KnownFrames known) {
    if (snapshot.lock() != null && snapshot.lock().deadlock()) {
      return Cause.LOCK;
    }
    List<StackTraceElement> frames = known.aboveLoop(withoutRegexInput(snapshot));
    if (frames.isEmpty()) {
      return ofState(snapshot);
    }
    for (StackTraceElement frame : frames) {
      if (JdkActivity.looksUpName(frame)) {
        return Cause.DNS;
      }
      if (JdkActivity.loadsClass(frame)) {
        return Cause.CLASS_LOADING;
      }
    }
    Cause cause = ofCall(callIntoJdk(frames), snapshot, blame);
    return cause == Cause.SOCKET_IO && isFrameworksOwn(frames, known) ? Cause.CPU : cause;
  }

  private static boolean isFrameworksOwn(List<StackTraceElement> frames, KnownFrames known) {
    int caller = Frames.firstOutsidePlatform(frames);
    return caller < frames.size()
        && known.is(FrameRole.OWN_IO, frames.get(caller))
        && usesChannel(frames);
  }

  private static Cause ofCall(List<String> call, Snapshot snapshot, @Nullable Blame blame) {
    boolean parked = has(call, PARK);
    if (has(call, COLLECT)) {
      return Cause.GC;
    }
    if (has(call, CHILD_PROCESS)) {
      return Cause.WAIT;
    }
    if (has(call, SLEEP)) {
      return Cause.SLEEP;
    }
    if ((snapshot.state() == Thread.State.BLOCKED && !has(call, MONITOR_WAIT))
        || (parked && (snapshot.lock() != null || has(call, LOCK)))) {
      return Cause.LOCK;
    }
    boolean waiting = parked || has(call, MONITOR_WAIT);
    if (has(call, PIPE)) {
      return Cause.FILE_IO;
    }
    if (has(call, SOCKET) || (waiting && has(call, NETWORK_CLIENT))) {
      return Cause.SOCKET_IO;
    }
    if (Lists.any(call, Causes::usesAFile)) {
      return Cause.FILE_IO;
    }
    if (waiting) {
      return parksForATime(snapshot, blame) ? Cause.SLEEP : Cause.WAIT;
    }
    return has(call, REGEX) ? Cause.REGEX : Cause.CPU;
  }

  private static boolean usesAFile(String method) {
    return startsWithAny(method, FILE) && !startsWithAny(method, FILE_NAME);
  }

  /** Libraries build futures on a timed park. An application that calls it means to sleep. */
  private static boolean parksForATime(Snapshot snapshot, @Nullable Blame blame) {
    return blame != null
        && !blame.library()
        && !Boolean.TRUE.equals(snapshot.onObject())
        && blame.call() != null
        && TIMED_PARK.contains(blame.call());
  }

  private static Cause ofState(Snapshot snapshot) {
    if (snapshot.lock() != null) {
      return Cause.LOCK;
    }
    Boolean onObject = snapshot.onObject();
    return switch (snapshot.state()) {
      case BLOCKED -> Cause.LOCK;
      case WAITING -> Cause.WAIT;
      case TIMED_WAITING -> onObject == null ? Cause.UNKNOWN : onObject ? Cause.WAIT : Cause.SLEEP;
      case RUNNABLE -> Cause.CPU;
      case NEW, TERMINATED -> Cause.UNKNOWN;
    };
  }

  /**
   * Tells whether a socket is used through a channel, and not a stream or a client of the JDK's.
   */
  static boolean usesChannel(List<StackTraceElement> frames) {
    List<String> call = callIntoJdk(frames);
    return has(call, CHANNEL) && !has(call, STREAM);
  }

  /** Returns what lies behind a cause, where that changes what to do about it. */
  static @Nullable Circumstance circumstanceOf(Cause cause, List<StackTraceElement> frames) {
    List<String> call = callIntoJdk(frames);
    return switch (cause) {
      case GC -> whyCollected(frames);
      case SLEEP, WAIT ->
          has(call, DIRECT_MEMORY)
              ? Circumstance.DIRECT_MEMORY
              : has(call, FULL_QUEUE) ? Circumstance.FULL_QUEUE : null;
      default -> null;
    };
  }

  /** The JDK itself asks for a collection when direct memory runs out. */
  static Circumstance whyCollected(List<StackTraceElement> asker) {
    return has(callIntoJdk(asker), DIRECT_MEMORY)
        ? Circumstance.DIRECT_MEMORY
        : Circumstance.REQUESTED;
  }

  /** Leaves out the {@code charAt} of a regex's input, which is no more to blame than a string. */
  static List<StackTraceElement> withoutRegexInput(Snapshot snapshot) {
    List<StackTraceElement> frames = snapshot.frames();
    boolean inCharAt = false;
    for (int i = 0; i < frames.size() && snapshot.state() == Thread.State.RUNNABLE; i++) {
      StackTraceElement frame = frames.get(i);
      if (startsWithAny(frame.getClassName(), REGEX)) {
        return inCharAt ? frames.subList(i, frames.size()) : frames;
      }
      inCharAt |= frame.getMethodName().equals("charAt");
    }
    return frames;
  }

  private static List<String> callIntoJdk(List<StackTraceElement> frames) {
    return Lists.map(frames.subList(0, Frames.firstOutsidePlatform(frames)), Frames::method);
  }

  private static boolean has(List<String> call, List<String> table) {
    return Lists.any(call, method -> startsWithAny(method, table));
  }
}
