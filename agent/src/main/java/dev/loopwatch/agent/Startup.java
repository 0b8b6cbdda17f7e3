package dev.loopwatch.agent;

import dev.loopwatch.agent.RunningAgent.AlreadyRunningException;
import dev.loopwatch.agent.control.ControlServer;
import dev.loopwatch.agent.control.Handover;
import dev.loopwatch.agent.control.Handover.Outcome;
import dev.loopwatch.agent.control.Origin;
import dev.loopwatch.agent.inspect.MainProgram;
import dev.loopwatch.agent.options.Options;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Starts an agent. The jar's entry class calls these methods by name, so they never change. */
public final class Startup {
  private static final String COMMAND_LINE = "dev.loopwatch.agent.launch.Entry";

  private Startup() {}

  /** Starts as {@code -javaagent} asks, or a tool such as jcmd. What goes wrong goes to stderr. */
  public static void premain(String argument, Instrumentation instrumentation) {
    if (COMMAND_LINE.equals(MainProgram.detect().mainClass())) {
      // A command run in the service's container inherits its JAVA_TOOL_OPTIONS, and must not
      // write to its recording.
      return;
    }
    Options options = parse(List.of(argument), "");
    boolean attached = Thread.currentThread().getName().equals("Attach Listener");
    try {
      RunningAgent agent = RunningAgent.start(options, instrumentation, attached);
      new ControlServer(agent, attached ? Origin.ATTACH : Origin.JAVAAGENT).start();
    } catch (AlreadyRunningException twice) {
      say("given twice: the first agent keeps watching, and the second one's options are ignored");
      return;
    } catch (IllegalStateException failure) {
      say("not started: " + failure.getMessage());
    }
    for (String problem : options.problems()) {
      say(problem);
    }
  }

  /** Starts as the {@link Handover} at this path asks, and answers there. */
  public static void attach(String path, Instrumentation instrumentation) throws IOException {
    Handover handover = new Handover(Path.of(path));
    try {
      Handover.Request request = handover.request();
      Options options = parse(request.arguments(), request.workingDirectory());
      RunningAgent agent = RunningAgent.start(options, instrumentation, true);
      try {
        ControlServer control = new ControlServer(agent, request.origin());
        control.open();
        control.start();
        handover.answer(Outcome.STARTED, options.problems());
      } catch (Throwable failure) {
        // An agent that the caller can't reach, or was never told of, would stay for good.
        agent.stop();
        throw failure;
      }
    } catch (AlreadyRunningException twice) {
      handover.answer(Outcome.ALREADY_RUNNING, List.of());
    } catch (IllegalStateException failure) {
      handover.answer(Outcome.FAILED, List.of(String.valueOf(failure.getMessage())));
    } catch (IOException | RuntimeException | LinkageError failure) {
      handover.answer(Outcome.FAILED, List.of(failure.toString()));
    }
  }

  private static Options parse(List<String> arguments, String workingDirectory) {
    Properties system = System.getProperties();
    Map<String, String> properties = new HashMap<>();
    for (String name : system.stringPropertyNames()) {
      properties.put(name, system.getProperty(name, ""));
    }
    return Options.parse(
        arguments, properties, System.getenv(), Path.of(workingDirectory).toAbsolutePath());
  }

  private static void say(String sentence) {
    System.err.println("[loopwatch] " + sentence);
  }
}
