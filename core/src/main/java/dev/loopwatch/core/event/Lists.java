package dev.loopwatch.core.event;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a stream would do with a short list. Each stream leaves hundreds of bytes on the
 * application's heap, a stall would take a hundred of them, and all loops may stall at once.
 */
public final class Lists {
  private Lists() {}

  public static <T> List<T> those(List<T> all, Predicate<? super T> which) {
    List<T> found = new ArrayList<>(0);
    for (int i = 0; i < all.size(); i++) {
      if (which.test(all.get(i))) {
        found.add(all.get(i));
      }
    }
    return found;
  }

  public static <T, R> List<R> map(List<T> all, Function<? super T, R> how) {
    List<R> mapped = new ArrayList<>(all.size());
    for (int i = 0; i < all.size(); i++) {
      mapped.add(how.apply(all.get(i)));
    }
    return mapped;
  }

  public static <T> @Nullable T first(List<T> all, Predicate<? super T> which) {
    for (int i = 0; i < all.size(); i++) {
      if (which.test(all.get(i))) {
        return all.get(i);
      }
    }
    return null;
  }

  public static <T> boolean any(List<T> all, Predicate<? super T> which) {
    return first(all, which) != null;
  }

  /** Returns the first of those that measure least. */
  public static <T> @Nullable T least(List<T> all, ToLongFunction<? super T> measure) {
    T least = null;
    for (int i = 0; i < all.size(); i++) {
      if (least == null || measure.applyAsLong(all.get(i)) < measure.applyAsLong(least)) {
        least = all.get(i);
      }
    }
    return least;
  }

  public static <T> long sum(List<T> all, ToLongFunction<? super T> measure) {
    long sum = 0;
    for (int i = 0; i < all.size(); i++) {
      sum += measure.applyAsLong(all.get(i));
    }
    return sum;
  }
}
