package dev.loopwatch.agent.weave;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the hooks of a class. Every class that loads is looked up, mostly before this code is
 * compiled, so three letters at the end of its name turn nearly all away.
 */
final class HookIndex {
  private static final int BUCKETS = 1024;
  private static final int LETTERS = 3;

  private record Chain(Hook hook, @Nullable Chain earlier) {}

  private final @Nullable Chain[] buckets = new Chain[BUCKETS];

  /** Not safe beside a look-up. */
  void add(Hook hook) {
    int bucket = bucketOf(hook.classSuffix());
    buckets[bucket] = new Chain(hook, buckets[bucket]);
  }

  /** Returns the hooks in the order in which they were added. */
  List<Hook> of(String internalName) {
    List<Hook> found = new ArrayList<>(0);
    for (Chain link = buckets[bucketOf(internalName)]; link != null; link = link.earlier) {
      if (internalName.endsWith(link.hook.classSuffix())) {
        found.add(0, link.hook);
      }
    }
    return found;
  }

  /** Takes a name with dots. */
  boolean anyFor(String className) {
    return buckets[bucketOf(className)] != null && !of(className.replace('.', '/')).isEmpty();
  }

  /** Reads the simple name alone, which every hook gives whole. */
  private static int bucketOf(String name) {
    int hash = 0;
    for (int i = name.length() - 1; i >= Math.max(0, name.length() - LETTERS); i--) {
      char letter = name.charAt(i);
      if (letter == '/' || letter == '.') {
        break;
      }
      hash = 31 * hash + letter;
    }
    return hash & (BUCKETS - 1);
  }
}
