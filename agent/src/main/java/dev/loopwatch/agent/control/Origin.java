package dev.loopwatch.agent.control;

/** What started an agent. The names are part of the protocol. */
public enum Origin {
  JAVAAGENT,
  ATTACH,
  /** The agent leaves with its last viewer. */
  WATCH
}
