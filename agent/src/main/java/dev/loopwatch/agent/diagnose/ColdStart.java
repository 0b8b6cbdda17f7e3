package dev.loopwatch.agent.diagnose;

import dev.loopwatch.export.Cause;
import dev.loopwatch.export.Detail;
import dev.loopwatch.export.Stall;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells the stalls that come of running code for the first time. Not all of them read as {@code
 * class-loading}: a loop also waits for the threads that load classes, and for a core while the
 * compilers work.
 */
public final class ColdStart {
  private static final double LOADING_SHARE = 0.25;
  private static final Pattern LOADING = Pattern.compile("\\.(<clinit>|loadClass)\\(");

  private ColdStart() {}

  /** Loading aside, a stall that names a line of the application's is that line's fault. */
  public static boolean explains(Verdict verdict) {
    if (verdict.cause() == Cause.CLASS_LOADING) {
      return true;
    }
    if (verdict.culprit() != null && !Boolean.TRUE.equals(verdict.detail().library())) {
      return false;
    }
    return switch (verdict.cause()) {
      // A thread that waits for another's static initialiser is runnable, and uses no CPU.
      case UNKNOWN -> verdict.culprit() != null;
      case LOCK -> isOwnerLoading(verdict.detail());
      case CPU, CPU_STARVED -> loadingShare(verdict.stacks()) >= LOADING_SHARE;
      default -> false;
    };
  }

  private static boolean isOwnerLoading(Detail lock) {
    List<String> owner = lock.ownerStack();
    return owner != null
        && !Boolean.TRUE.equals(lock.deadlock())
        && owner.stream().anyMatch(LOADING.asPredicate());
  }

  private static double loadingShare(List<Stall.Stack> stacks) {
    double loading = 0;
    double all = 0;
    for (Stall.Stack stack : stacks) {
      loading += stack.cause() == Cause.CLASS_LOADING ? stack.weightMs() : 0;
      all += stack.weightMs();
    }
    return all == 0 ? 0 : loading / all;
  }
}
