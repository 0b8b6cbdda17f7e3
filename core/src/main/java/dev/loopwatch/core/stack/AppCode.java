package dev.loopwatch.core.stack;

import dev.loopwatch.core.event.Lists;
import dev.loopwatch.core.event.Owner;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells the application's own code from the rest, and finds its topmost frame in a stack.
 *
 * <p>Unless the {@code app} option says otherwise, the application is whoever owns the main class,
 * and all that was built with it. In a stack with none of that code, it is whoever owns the first
 * frame that the framework called.
 */
public final class AppCode {
  private final KnownFrames known;
  private final Relays relays;
  private final List<String> prefixes;
  private final @Nullable String mainClass;
  private final @Nullable String home;
  private final Function<String, CodeOrigin> origins;
  private final Function<String, ClassFacts> facts;

  /** Makes rules that take each frame as the JVM gives it. */
  public AppCode(
      KnownFrames known,
      List<String> appOption,
      @Nullable String mainClass,
      Function<String, CodeOrigin> origins) {
    this(known, appOption, mainClass, origins, className -> ClassFacts.NONE);
  }

  /**
   * Makes the rules for one process.
   *
   * @param appOption packages or classes; if there are any, nothing else is the application
   * @param mainClass null if unknown; a framework's launcher counts for nothing
   * @param origins where a class, given by its name, was loaded from
   * @param facts what else is known of it
   */
  public AppCode(
      KnownFrames known,
      List<String> appOption,
      @Nullable String mainClass,
      Function<String, CodeOrigin> origins,
      Function<String, ClassFacts> facts) {
    this.known = known;
    this.relays = new Relays(known);
    this.prefixes = Lists.map(appOption, name -> name.replaceFirst("\\.?\\**$", ""));
    this.mainClass = mainClass;
    this.home = mainClass == null ? null : Owner.of(mainClass);
    this.origins = origins;
    this.facts = facts;
  }

  public KnownFrames known() {
    return known;
  }

  /** Returns the application's topmost frame, else the best other one; null if there is none. */
  public @Nullable Blame blame(List<StackTraceElement> stack) {
    // Only some ways of taking a stack show the class of a lambda, and nobody wrote its method.
    List<StackTraceElement> frames =
        Lists.those(known.aboveLoop(stack), frame -> !Blame.isLambda(frame.getClassName()));
    int own = ownFrameIn(frames);
    if (own >= 0) {
      return blameAt(frames, own, false);
    }
    return frames.isEmpty() ? null : blameAt(frames, bestLibraryFrame(frames), true);
  }

  /** Returns how many frames lie above the application's topmost, which is all if it has none. */
  public int framesAboveOwn(List<StackTraceElement> frames) {
    int own = ownFrameIn(frames);
    return own < 0 ? frames.size() : own;
  }

  /**
   * Returns the stack with the lines that somebody wrote, as {@link #blame} names them. A frame in
   * a Kotlin inline function has that function's file and line if it is the application's, and else
   * the line that called it. Classes and methods stay.
   */
  public List<StackTraceElement> withTrueLines(List<StackTraceElement> stack) {
    return Lists.map(stack, this::withTrueLine);
  }

  /** Tells whether a callback of this class, which a loop ran, is the application's. */
  public boolean ownsCallback(String className) {
    return prefixes.isEmpty() ? !isLibrary(className) : isNamedByOption(className);
  }

  private int ownFrameIn(List<StackTraceElement> frames) {
    return prefixes.isEmpty()
        ? detect(frames)
        : topmost(frames, 0, frames.size(), this::isNamedByOption);
  }

  private Blame blameAt(List<StackTraceElement> frames, int index, boolean library) {
    StackTraceElement called = index == 0 ? null : frames.get(index - 1);
    String call = called == null ? null : facts.apply(called.getClassName()).calledAs(called);
    return Blame.at(withTrueLine(frames.get(index)), call, library);
  }

  private StackTraceElement withTrueLine(StackTraceElement frame) {
    String caller = frame.getClassName();
    return facts.apply(caller).sourceMap().trueLine(frame, name -> ownsInlined(name, caller));
  }

  /** The class of an inline function may never be loaded, so that only its name can tell. */
  private boolean ownsInlined(String className, String caller) {
    if (!prefixes.isEmpty()) {
      return isNamedByOption(className);
    }
    boolean besideCaller = Owner.of(className).equals(Owner.of(caller)) && !isLibrary(caller);
    return !isLibrary(className)
        && (besideCaller || isAtHome(className) || origins.apply(className).isOwn());
  }

  private boolean isNamedByOption(String className) {
    for (String prefix : prefixes) {
      if (className.equals(prefix)
          || className.startsWith(prefix + ".")
          || className.startsWith(prefix + "$")) {
        // app=com.acme doesn't mean the copy of a library in com.acme.shaded.
        if (!isNamedLikeLibrary(className) || isNamedLikeLibrary(prefix + ".")) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isLibrary(String className) {
    CodeOrigin origin = origins.apply(className);
    if (!isNamedLikeLibrary(className)) {
      return origin == CodeOrigin.PUBLISHED_JAR && !isAtHome(className);
    }
    // An application may well be written in a package such as io.vertx.shop.
    boolean besideMain =
        origin == CodeOrigin.OWN_JAR
            && mainClass != null
            && isAtHome(className)
            && origins.apply(mainClass).isOwn();
    return Packages.isRelocated(className) || !(origin == CodeOrigin.LOOSE || besideMain);
  }

  private boolean isNamedLikeLibrary(String className) {
    return known.isLibrary(className, home == null ? "" : home);
  }

  private boolean isAtHome(String className) {
    return Owner.of(className).equals(home);
  }

  /** Searches one handler at a time, since a filter that passed the request on did no more. */
  private int detect(List<StackTraceElement> frames) {
    List<String> renamed = known.packagesBesideLoop(frames);
    Predicate<String> candidate =
        name -> !isLibrary(name) && !Packages.startsWithAny(name, renamed);
    int from = 0;
    for (int to = 1; to <= frames.size(); to++) {
      StackTraceElement last = frames.get(to - 1);
      if (to == frames.size()
          || (relays.entersNextHandler(last) && !candidate.test(last.getClassName()))) {
        int found = detectInHandler(frames, from, to, candidate);
        if (found >= 0) {
          return found;
        }
        from = to;
      }
    }
    return -1;
  }

  private int detectInHandler(
      List<StackTraceElement> frames, int from, int to, Predicate<String> candidate) {
    // One sure class vouches for all of its owner's: Quarkus puts its stubs in a jar of their own.
    List<String> owners =
        frames.subList(from, to).stream()
            .map(StackTraceElement::getClassName)
            .filter(candidate.and(name -> isAtHome(name) || origins.apply(name).isOwn()))
            .map(Owner::of)
            .toList();
    if (!owners.isEmpty()) {
      return topmost(frames, from, to, candidate.and(name -> owners.contains(Owner.of(name))));
    }
    for (int i = to - 1; i >= from; i--) {
      String entered = frames.get(i).getClassName();
      if (candidate.test(entered)) {
        return topmost(frames, from, to, ownedBy(Owner.of(entered)).and(candidate));
      }
    }
    return -1;
  }

  private static Predicate<String> ownedBy(String owner) {
    return className -> Owner.of(className).equals(owner);
  }

  /** Passes over relays, and prefers a line that somebody wrote to a proxy or a generated stub. */
  private int topmost(List<StackTraceElement> frames, int from, int to, Predicate<String> owned) {
    IntPredicate isOwned = i -> owned.test(frames.get(i).getClassName());
    BitSet passingOn = relays.among(frames, isOwned);
    IntPredicate own = isOwned.and(i -> !passingOn.get(i));
    int written = first(from, to, own.and(i -> isWritten(frames.get(i))));
    return written >= 0 ? written : first(from, to, own);
  }

  private boolean isWritten(StackTraceElement frame) {
    return frame.getLineNumber() > 0 && !known.is(FrameRole.GENERATED, frame);
  }

  /**
   * Returns the frame by which the topmost library was entered, which is the same from sample to
   * sample. If that library is the loop's own framework, returns its topmost frame.
   */
  private static int bestLibraryFrame(List<StackTraceElement> frames) {
    IntPredicate library = i -> !Packages.isPlatform(frames.get(i).getClassName());
    int top = first(0, frames.size(), library);
    if (top < 0) {
      return 0;
    }
    Predicate<String> same = ownedBy(Owner.of(frames.get(top).getClassName()));
    int entry = top;
    for (int i = top; i < frames.size(); i++) {
      if (same.test(frames.get(i).getClassName())) {
        entry = i;
      } else if (library.test(i)) {
        return entry;
      }
    }
    return top;
  }

  private static int first(int from, int to, IntPredicate test) {
    for (int i = from; i < to; i++) {
      if (test.test(i)) {
        return i;
      }
    }
    return -1;
  }
}
