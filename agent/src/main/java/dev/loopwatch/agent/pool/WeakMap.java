package dev.loopwatch.agent.pool;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * A bounded map, for any thread, from the application's objects. It neither keeps them alive nor
 * calls their {@code hashCode} and {@code equals}.
 */
final class WeakMap<V> {
  private final int capacity;
  private final ConcurrentMap<Key, V> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  WeakMap(int capacity) {
    this.capacity = capacity;
  }

  @Nullable V get(Object key) {
    return entries.get(new Key(key, null));
  }

  /** Adds an entry if the key has none. Returns the key's value, or null if there was no room. */
  @Nullable V add(Object key, V value) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      entries.remove((Key) gone);
    }
    if (entries.size() >= capacity) {
      return get(key);
    }
    V earlier = entries.putIfAbsent(new Key(key, collected), value);
    return earlier == null ? value : earlier;
  }

  void remove(Object key) {
    entries.remove(new Key(key, null));
  }

  /** Returns a copy, which does keep the keys alive. */
  IdentityHashMap<Object, V> snapshot() {
    IdentityHashMap<Object, V> copy = new IdentityHashMap<>();
    for (Map.Entry<Key, V> entry : entries.entrySet()) {
      Object key = entry.getKey().get();
      if (key == null) {
        entries.remove(entry.getKey());
      } else {
        copy.put(key, entry.getValue());
      }
    }
    return copy;
  }

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object referent, @Nullable ReferenceQueue<Object> queue) {
      super(referent, queue);
      hash = System.identityHashCode(referent);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object referent = get();
      return this == other
          || (referent != null && other instanceof Key key && key.refersTo(referent));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
