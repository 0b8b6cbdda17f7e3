package dev.loopwatch.cli.report;

/**
 * Remembers by their hashes the latest things for which there was no room, so that one which comes
 * again can be let in. Otherwise each of millions would be stored, only to be let go in turn.
 */
final class TurnedAway {
  private static final int SLOTS = 1 << 16;

  private final int[] hashes = new int[SLOTS];

  /** Notes a thing, and tells whether it came before. Rarely it says so of a new one. */
  boolean cameBefore(Object thing) {
    int hash = thing.hashCode();
    int slot = Math.floorMod(hash ^ (hash >>> 16), SLOTS);
    boolean known = hashes[slot] == hash;
    hashes[slot] = hash;
    return known;
  }
}
