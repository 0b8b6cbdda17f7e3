package dev.loopwatch.core.event;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A time during which a loop, or the whole process, kept work waiting.
 *
 * <p>Each stall gives exactly one event that is not {@code ongoing}. A long one gives ongoing
 * events before that, under the same {@code id} and each with the whole duration so far.
 *
 * @param maxDelayMs the longest that any work waited, which is less than the duration if the loop
 *     went on serving while it was behind; null in a recording that lacks it
 * @param muted whether the parts that are not muted come to less than the threshold
 * @param loop null, like {@code framework}, for a pause of the whole process
 * @param callback the class of the callback that held the most time
 * @param cause like {@code culprit} and {@code detail}, that of the heaviest part that is not muted
 * @param parts heaviest first; they add up to the duration
 * @param cpuMs null where the JVM could not tell
 * @param stacks heaviest first
 */
public record Stall(
    String id,
    Instant start,
    double durationMs,
    @Nullable Double maxDelayMs,
    boolean ongoing,
    boolean muted,
    @Nullable String loop,
    @Nullable String framework,
    @Nullable CallbackPhase phase,
    @Nullable String callback,
    Cause cause,
    @Nullable Culprit culprit,
    Detail detail,
    @Nullable Double cpuMs,
    double gcMs,
    List<Part> parts,
    Idioms idioms,
    List<Stack> stacks)
    implements Event {

  /** Tells whether loopwatch caused this stall, which then counts against nobody's code. */
  public boolean isOwn() {
    return detail.pausedBy() != null;
  }

  /** Returns the cause for people, such as {@code regex} or {@code paused by loopwatch}. */
  public String causeText() {
    return verdict().causeText();
  }

  /**
   * Returns the part that gives the stall its cause and culprit. Many stacks of an overload miss
   * their request, so there a part with a route goes before one with none.
   */
  public Part verdict() {
    Part found = Lists.least(Lists.those(parts, this::isVerdict), this::placeAsVerdict);
    return found != null ? found : Part.whole(durationMs, cause, culprit, detail, muted);
  }

  /** Returns the request of the verdict's part. */
  public @Nullable Request request() {
    return verdict().request();
  }

  /** Returns what is known of one part, which is most for the verdict. */
  public Detail detailOf(Part part) {
    if (isVerdict(part)) {
      return detail;
    }
    return Detail.regex(part.pattern(), null, null)
        .withCall(part.call(), part.library())
        .withCircumstance(part.circumstance())
        .withPausedBy(part.pausedBy());
  }

  /**
   * Returns what this stall adds to a sum over stalls: one part for each offender, heaviest first,
   * and no echo. Too little of a muted stall or of loopwatch's own is the service's to be held
   * against it, so the first has only muted parts and the second only its verdict.
   */
  public List<Part> summedParts() {
    return summedBy(Part::offender);
  }

  /** Like {@link #summedParts}, with one part for each route of an offender. */
  public List<Part> routedParts() {
    return summedBy(part -> Arrays.asList(part.offender(), Request.endpointOf(part.request())));
  }

  private List<Part> summedBy(Function<Part, Object> key) {
    if (isOwn()) {
      return List.of(Part.whole(msWithout(Part::echo), cause, culprit, detail, muted));
    }
    if (parts.size() == 1 && !muted && !parts.get(0).echo()) {
      return parts;
    }
    Map<Object, Part> summed = new LinkedHashMap<>();
    for (Part part : parts) {
      if (!part.echo()) {
        Part counted = muted ? part.asMuted() : part;
        summed.merge(key.apply(counted), counted, Part::plus);
      }
    }
    return summed.values().stream()
        .sorted(Comparator.comparingDouble(Part::ms).reversed())
        .toList();
  }

  /** Returns the verdict, and then the other parts that are not muted and are worth a line. */
  public List<Part> notableParts() {
    Part verdict = verdict();
    List<Part> notable = new ArrayList<>(List.of(verdict));
    if (!muted && !isOwn()) {
      double blockedMs = blockedMs();
      parts.stream()
          .filter(part -> !isVerdict(part) || !part.hasEndpointOf(verdict))
          .filter(part -> !part.muted() && Part.isNotable(part.ms(), blockedMs))
          .forEach(notable::add);
    }
    return notable;
  }

  /** Returns what this stall adds to a total of time blocked: nothing muted, and no echo. */
  public double blockedMs() {
    return muted ? 0 : msWithout(part -> part.echo() || (part.muted() && !isOwn()));
  }

  /** Returns the time that counts against the service: all but what is muted or loopwatch's. */
  public double serviceMs() {
    return muted || isOwn() ? 0 : msWithout(part -> part.muted() || part.isOwn());
  }

  /** Returns the longest that any work waited, which old recordings take to be the duration. */
  public double longestWaitMs() {
    return maxDelayMs == null ? durationMs : maxDelayMs;
  }

  /** Tells whether the loop went on serving, so that no work waited for nearly the duration. */
  public boolean keptServing() {
    return Part.isNotable(durationMs - longestWaitMs(), durationMs);
  }

  /** Returns the duration less some parts. Adding the others up would add their rounding too. */
  public double msWithout(Predicate<Part> leftOut) {
    double leftOutMs = 0;
    for (Part part : parts) {
      leftOutMs += leftOut.test(part) ? part.ms() : 0;
    }
    return Math.max(0, durationMs - leftOutMs);
  }

  private long placeAsVerdict(Part part) {
    return (part.muted() ? 2L : 0) + (cause == Cause.OVERLOAD && part.route() == null ? 1 : 0);
  }

  private boolean isVerdict(Part part) {
    return part.cause() == cause
        && Objects.equals(part.culprit(), culprit)
        && part.pausedBy() == detail.pausedBy();
  }

  /** Returns the verdict alone. The stacks are nearly all of a stall's bytes. */
  public Stall withoutStacks() {
    return new Stall(
        id,
        start,
        durationMs,
        maxDelayMs,
        ongoing,
        muted,
        loop,
        framework,
        phase,
        callback,
        cause,
        culprit,
        detail.withoutOwnerStack(),
        cpuMs,
        gcMs,
        parts,
        idioms,
        List.of());
  }

  /**
   * One stack that was seen during the stall.
   *
   * @param weightMs how much of the stall it stands for
   * @param frames as the JDK prints them, top first
   * @param route like {@code method}, that of the request of the part which it shows
   */
  public record Stack(
      double weightMs,
      Cause cause,
      List<String> frames,
      @Nullable String route,
      @Nullable String method) {
    /** Tells whether it was taken during a request to the same route as this one. */
    public boolean isFor(Request request) {
      return Objects.equals(route, request.route())
          && (method == null || method.equals(request.method()));
    }
  }
}
