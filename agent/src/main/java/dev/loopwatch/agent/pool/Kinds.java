package dev.loopwatch.agent.pool;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Names the kind of a framework's job: the application's class that it runs, else the library's.
 *
 * <p>Frameworks wrap the application's code in layers of their own. This looks through them, by the
 * fields whose declared type says that they hold code, and never into data or collections. Like
 * {@link Fields}, it caches JDK types alone.
 */
final class Kinds {
  static final String UNKNOWN = "unknown";

  /** The most objects that are looked at for one job. */
  private static final int REACH = 24;

  private static final String HTTP_HANDLER = "HttpHandler";
  private static final Set<String> CODE =
      Set.of(
          "Runnable",
          "Callable",
          "Supplier",
          "Function",
          "BiFunction",
          "Consumer",
          "BiConsumer",
          "Function0",
          "Function1",
          "Handler",
          HTTP_HANDLER,
          "Publisher",
          "CorePublisher",
          "Mono",
          "Flux");

  /** What runs next on the same thread. It counts only if the job has no code of its own. */
  private static final Set<String> DOWNSTREAM =
      Set.of("Subscriber", "CoreSubscriber", "ConditionalSubscriber");

  private final Fields fields;
  private final Predicate<String> isApplication;

  private final ClassValue<List<Field>> links =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return linksOf(type);
        }
      };

  private final ClassValue<Boolean> owned =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isApplication.test(type.getName());
        }
      };

  private final ClassValue<String> labels =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return label(type.getName());
        }
      };

  Kinds(Fields fields, Predicate<String> isApplication) {
    this.fields = fields;
    this.isApplication = isApplication;
  }

  String of(@Nullable Object job) {
    if (job == null) {
      return UNKNOWN;
    }
    Search search = new Search();
    Class<?> own = search.from(job);
    return labels.get(
        own != null ? own : search.innermost == null ? job.getClass() : search.innermost);
  }

  /** Names a job that is already running, by where its stack enters the application. */
  String ofStack(List<StackTraceElement> topFirst) {
    for (int i = topFirst.size() - 1; i >= 0; i--) {
      if (isApplication.test(topFirst.get(i).getClassName())) {
        return label(topFirst.get(i).getClassName());
      }
    }
    return UNKNOWN;
  }

  /**
   * Drops what the compiler or a proxy added, as in {@code Shop$1} and {@code Shop$$Lambda/0x1f}.
   */
  private static String label(String className) {
    for (int i = 1; i < className.length() - 1; i++) {
      char next = className.charAt(i + 1);
      if (className.charAt(i) == '$' && (next == '$' || Character.isDigit(next))) {
        return className.substring(0, i);
      }
    }
    return className;
  }

  private List<Field> linksOf(Class<?> type) {
    List<Field> code = new ArrayList<>();
    List<Field> handlers = new ArrayList<>();
    List<Field> downstream = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Field field : Fields.declaredBy(level)) {
        String held = Modifier.isStatic(field.getModifiers()) ? "" : simpleName(field.getType());
        if (CODE.contains(held)) {
          (held.equals(HTTP_HANDLER) ? handlers : code).add(fields.opened(field));
        } else if (DOWNSTREAM.contains(held)) {
          downstream.add(fields.opened(field));
        }
      }
    }
    // A handler with several others chooses among them, and a guess would blame the wrong one.
    if (handlers.size() == 1) {
      code.addAll(handlers);
    }
    code.addAll(downstream);
    return List.copyOf(code);
  }

  /** Unlike {@code getSimpleName}, this loads no enclosing class. */
  private static String simpleName(Class<?> type) {
    String name = type.getName();
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
  }

  /** One walk, depth first, from a job towards the application's code. */
  private final class Search {
    private int left = REACH;

    /** Where the first path ended. */
    private @Nullable Class<?> innermost;

    @Nullable Class<?> from(Object node) {
      Class<?> type = node.getClass();
      boolean own = owned.get(type);
      for (Field link : links.get(type)) {
        Object inner = Fields.read(link, node);
        // The application may decorate a library's task, to carry a logging context for one.
        if (inner != null && (!own || isLibraryTask(link, inner)) && --left > 0) {
          Class<?> found = from(inner);
          if (found != null) {
            return found;
          }
        }
      }
      if (innermost == null) {
        innermost = type;
      }
      return own ? type : null;
    }

    private boolean isLibraryTask(Field link, Object inner) {
      return link.getType() == Runnable.class && !owned.get(inner.getClass());
    }
  }
}
