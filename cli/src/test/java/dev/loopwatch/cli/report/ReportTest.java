package dev.loopwatch.cli.report;

import static dev.loopwatch.export.json.Events.CART;
import static dev.loopwatch.export.json.Events.SIGNUP;
import static dev.loopwatch.export.json.Events.blocked;
import static dev.loopwatch.export.json.Events.idle;
import static dev.loopwatch.export.json.Events.ongoing;
import static dev.loopwatch.export.json.Events.stall;
import static dev.loopwatch.export.json.Events.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopwatch.core.event.Alert;
import dev.loopwatch.core.event.Culprit;
import dev.loopwatch.core.event.Detail;
import dev.loopwatch.core.event.Event;
import dev.loopwatch.core.event.Request;
import dev.loopwatch.core.event.Stop;
import dev.loopwatch.core.event.Summary;
import dev.loopwatch.export.json.EventJson;
import dev.loopwatch.export.json.Events;
import dev.loopwatch.export.stack.PrintedFrames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @TempDir Path directory;

  @Test
  void theVerdictComesFirstThenCulpritsByTimeBlocked() throws Exception {
    Report report =
        report(
            start(1),
            blocked("main", 0, 400),
            stall("1", "main", 0, 400, CART),
            stall("2", "main", 1, 300, SIGNUP),
            stall("3", "main", 2, 200, SIGNUP),
            Events.muted(stall("4", "main", 3, 900, CART)),
            Events.pool(0, 0, 120),
            Events.alert("main", 1, true),
            Events.stop(10));

    assertThat(report.toText())
        .startsWith("3 stalls, 900 ms blocked, in 10.0 s. 1 alert fired.")
        .containsSubsequence(
            "Not counted: 1 stall muted",
            "1. regex at com.acme.web.Signup.validate(Signup.java:42)",
            "500 ms in 2 stalls; worst 300 ms on main",
            "pattern (a+)+$ against 26 characters",
            "The pattern backtracks.",
            "> com.acme.web.Signup.validate(Signup.java:42)",
            "2. regex at com.acme.Cart.save(Cart.java:7)",
            "3. regex at com.acme.Cart.save(Cart.java:7) (muted)",
            "Loops",
            "Pools",
            "Alerts");
  }

  @Test
  void theVerdictTellsHealthFromAlertsAndFromSeeingNothing() throws Exception {
    assertThat(status(start(1), idle("main", 0))).isEqualTo("healthy");
    assertThat(status(start(1), idle("main", 0), Events.alert("workers", 1, true)))
        .isEqualTo("alerted");
    assertThat(status(start(1), Events.stop(1))).isEqualTo("no-loops");
  }

  @Test
  void withNoStallTheVerdictSaysWhatAlerted() throws Exception {
    assertThat(report(start(1), idle("main", 0), Events.alert("io", 1, true)).toText().lines())
        .startsWith(
            "No stalls in 1.0 s. 1 alert fired.", "First alert: delay.p99 402 ms > 50 ms on io.");
  }

  @Test
  void aLoopThatIsKnownOnlyFromItsStallHasNoFiguresRatherThanZeros() throws Exception {
    assertThat(report(start(1), stall("1", "main", 0, 400, CART)).toText())
        .containsPattern("(- +){4}1 +main");
  }

  @Test
  void histogramsMergeAsIfAllSamplesHadGoneIntoOne() throws Exception {
    Random random = new Random(7);
    Histogram all = new Histogram(Summary.DIGITS);
    for (int pid = 1; pid <= 3; pid++) {
      List<Event> events = new ArrayList<>(List.of(start(pid)));
      for (int second = 0; second < 100; second++) {
        Histogram one = new Histogram(Summary.DIGITS);
        random.doubles(100).forEach(x -> one.recordValue((long) Math.exp(x * 13)));
        all.add(one);
        events.add(Events.interval("main", second, Summary.of(one), 0.5));
      }
      Events.write(directory.resolve(pid + ".jsonl"), events);
    }

    JsonNode json = json(read(directory));

    assertThat(json.at("/delay/count").asLong()).isEqualTo(30_000);
    for (int percent : new int[] {50, 90, 99}) {
      assertThat(json.at("/delay/p" + percent + "Ms").asDouble())
          .isEqualTo(all.getValueAtPercentile(percent) / 1000.0);
    }
    assertThat(json.get("loops").findValuesAsText("process"))
        .containsExactlyInAnyOrder("1@web-1", "2@web-1", "3@web-1");
    assertThat(json.get("watchedMs").asLong()).isEqualTo(100_000);
  }

  @Test
  void aLongStallCountsOnceWhicheverOfItsFilesComesFirst() throws Exception {
    for (String early : List.of("a", "z")) {
      Path first = directory.resolve(early);
      Path second = directory.resolve("m");
      Events.write(first, start(1), ongoing(stall("1", "main", 0, 1000, CART)));
      Events.write(second, start(1), stall("1", "main", 0, 1500, SIGNUP));

      JsonNode json = json(read(first, second));

      assertThat(json.at("/stalls/totalMs").asDouble()).isEqualTo(1500);
      assertThat(json.at("/stalls/unfinished").asInt()).isZero();
      assertThat(json.get("processes")).hasSize(1);
    }
  }

  @Test
  void aStallThatAKillCutShortIsUnfinishedThoughTheNextRunReusesItsId() throws Exception {
    Report report =
        report(
            start(1),
            ongoing(stall("1", "main", 0, 1000, CART)),
            ongoing(stall("1", "main", 0, 2000, CART)),
            start(2),
            stall("1", "main", 5, 600, SIGNUP));

    assertThat(report.toText())
        .startsWith("2 stalls, 2600 ms blocked")
        .contains("worst at least 2000 ms on main, unfinished", "worst 600 ms on main");
  }

  @Test
  void aStallDuringWhichTheAgentStoppedIsUnfinished() throws Exception {
    Detail detail = Detail.NONE.asUnfinished();
    Report report = report(start(1), stall("1", "main", 0, 300, CART, detail, List.of()));

    assertThat(report.toText()).contains("worst at least 300 ms on main, unfinished");
  }

  @Test
  void anAlertIsPairedWithItsResolutionOnAnotherLoopOfTheGroup() throws Exception {
    Report report =
        report(
            start(1),
            Events.alert("io-1", 1, true),
            Events.alert("db-1", 2, true),
            Events.alert("io-2", 13, false));

    assertThat(report.toText())
        .contains("on io-1 (resolved after 12.0 s)", "on db-1 (still firing at the end)");
  }

  @Test
  void anAlertKeepsTheRequestThatItBlames() throws Exception {
    Request request = new Request("GET", "/cart", null, null, false);
    Alert alert =
        new Alert(Events.at(1), "stall", true, "main", 400, 100, "ms", "", null, CART, request);

    JsonNode tree = JsonReport.MAPPER.readTree(report(start(1), alert).toJson());

    assertThat(tree.at("/alerts/0/request/route").asText()).isEqualTo("/cart");
  }

  @Test
  void eventsThatTheAgentDroppedAreTold() throws Exception {
    assertThat(report(start(1), new Stop(Events.ZERO, 7, 0)).notes())
        .singleElement()
        .asString()
        .contains("dropped 7 events");
  }

  @Test
  void theCulpritStaysInViewUnderADeepRecursion() throws Exception {
    List<String> frames = new ArrayList<>(Collections.nCopies(3000, "java.base/a.B.c(B.java:1)"));
    frames.add(2000, SIGNUP.frame());

    Report report = report(start(1), stall("1", "main", 0, 60, SIGNUP, Detail.NONE, frames));

    assertThat(report.toText())
        .containsSubsequence("... 1994 more", "> " + SIGNUP.frame(), "... 995 more");
  }

  @Test
  void codeThatMerelyRanWhileTheLoopWaitedForACoreIsNotShown() throws Exception {
    ObjectNode starved =
        EventJson.toJson(stall("1", "main", 0, 60, CART)).put("cause", "cpu-starved");
    starved.remove("parts");

    Report report = report(start(1), EventJson.fromJson(starved.putNull("culprit")));

    assertThat(report.toText()).contains("1. cpu-starved").doesNotContain("Cart.java");
  }

  @Test
  void namesCannotSteerATerminal() throws Exception {
    String name = "a\033[2J\nFAKE" + (char) 0x202e;
    Culprit culprit = new Culprit(name, name, name, 1);
    Detail detail = Detail.regex(name, 1, true);

    Report report =
        report(
            start(1),
            idle(name, 0),
            stall("1", name, 0, 60, culprit, detail, List.of(name)),
            Events.alert(name, 0, true));

    assertThat(report.toText()).contains("a\\u001b[2J\\nFAKE\\u202e").matches("[ -~\r\n]*");
    assertThat(report.toJson()).matches("[ -~\r\n]*");
    assertThat(json(report).at("/loops/0/loop").asText()).isEqualTo(name);
  }

  @Test
  void theApplicationsFramesAreThoseOfItsCulpritsOwner() throws Exception {
    Culprit library = new Culprit("io.netty.util.Pool", "take", "Pool.java", 1);
    Detail noAppFrame = Detail.NONE.withCall(null, true);
    Culprit hosted = new Culprit("io.github.me.web.App", "run", "App.java", 1);
    AppPackages app =
        new AppPackages(
            report(
                start(1),
                stall("1", "main", 0, 60, SIGNUP),
                stall("2", "main", 1, 60, hosted),
                stall("3", "main", 2, 60, library, noAppFrame, List.of())));

    assertThat(List.of("com.acme.db.Dao.get(Dao.java:1)", "io.github.me.Main.main(Main.java:1)"))
        .allMatch(app::contains);
    assertThat(List.of(library.frame(), "com.acmex.A.b(A.java:1)", "io.github.you.A.b(A.java:1)"))
        .noneMatch(app::contains);
  }

  @Test
  void aPackageThatIsNoDomainOwnsItsSubpackages() throws Exception {
    Culprit culprit = new Culprit("shop.web.Signup", "validate", "Signup.java", 1);
    AppPackages app = new AppPackages(report(start(1), stall("1", "main", 0, 60, culprit)));

    assertThat(app.contains("shop.db.Dao.get(Dao.java:1)")).isTrue();
    assertThat(app.contains("shopify.db.Dao.get(Dao.java:1)")).isFalse();
  }

  @Test
  void anApplicationUnderAFrameworksNameDoesNotOwnTheFramework() throws Exception {
    Culprit culprit = new Culprit("io.vertx.shop.web.Signup", "validate", "Signup.java", 1);
    AppPackages app = new AppPackages(report(start(1), stall("1", "main", 0, 60, culprit)));

    assertThat(app.contains("io.vertx.shop.Dao.get(Dao.java:1)")).isTrue();
    assertThat(app.contains("io.vertx.core.Future.map(Future.java:1)")).isFalse();
  }

  @Test
  void aLambdaReadsTheSameInEveryProcessAndJdk() {
    assertThat(
            List.of(
                "app//a.B$$Lambda$114/0x00007f73f41b91c8.run(Unknown Source)",
                "a.B$$Lambda/0x000000002f040210.run(Unknown Source)",
                "a.B$$Lambda$7/1831932724.run(Unknown Source)"))
        .map(PrintedFrames::bare)
        .containsOnly("a.B$$Lambda.run(Unknown Source)");
  }

  @Test
  void amongTooManyCulpritsTheHeavyOnesAndTheTotalsStayExact() {
    Culprits culprits = new Culprits();
    Run run = new Run();
    for (int i = 0; i < 100_000; i++) {
      Culprit culprit = i % 100 == 0 ? SIGNUP : new Culprit("com.acme.C" + i, "m", "C.java", i);
      culprits.add(run, stall("s" + i, "main", i, 60, culprit));
    }

    assertThat(culprits.pruned()).isTrue();
    assertThat(culprits.totalMs()).isEqualTo(6_000_000);
    assertThat(culprits.ranked().get(0).count()).isEqualTo(1000);
    assertThat(culprits.ranked().get(0).typicalStack()).contains("app//" + SIGNUP.frame());
  }

  @Test
  void amongTooManyCulpritsALateOneGetsARowIfItIsHeavyOrComesAgain() {
    Culprit once = new Culprit("com.acme.Once", "m", "Once.java", 1);
    Culprits culprits = new Culprits();
    Run run = new Run();
    for (int i = 0; i < 100_000; i++) {
      boolean recurs = i >= 50_000 && i % 100 == 0;
      Culprit culprit = recurs ? SIGNUP : new Culprit("com.acme.C" + i, "m", "C.java", i);
      culprits.add(run, stall("s" + i, "main", i, recurs ? 55 : 60, culprit));
    }
    culprits.add(run, stall("last", "main", 100_000, 61, once));

    assertThat(culprits.ranked().subList(0, 2))
        .extracting(row -> row.part().culprit(), CulpritRow::count)
        .containsExactly(tuple(SIGNUP, 499L), tuple(once, 1L));
    assertThat(culprits.count()).isEqualTo(100_001);
  }

  @Test
  void amongTooManyLoopsTheWorstKeepsItsRow() {
    LoopTotals loops = new LoopTotals();
    Run run = new Run();
    loops.add(run, blocked("bad", 0, 400));
    IntStream.range(0, 2 * LoopTotals.MAX_ROWS).forEach(i -> loops.add(run, idle("loop-" + i, 0)));

    assertThat(loops.ranked()).hasSizeLessThanOrEqualTo(LoopTotals.MAX_ROWS);
    assertThat(loops.ranked().get(0).subject().name()).isEqualTo("bad");
    assertThat(loops.delay().count()).isEqualTo(100 + 200L * LoopTotals.MAX_ROWS);
  }

  @Test
  void oneBadSecondStaysOnTheTimelineOfADay() {
    Timeline timeline = new Timeline();
    for (int second = 0; second < 86_400; second++) {
      timeline.add(Events.at(second), 1000, second == 40_000 ? 412 : 1);
    }

    assertThat(timeline.steps()).hasSizeBetween(Timeline.MAX_STEPS / 2, Timeline.MAX_STEPS);
    assertThat(timeline.steps().values()).filteredOn(figures -> figures[0] == 412).hasSize(1);
  }

  @Test
  void thePageStaysSmallWhenEveryFrameIsLongAndDistinct() throws Exception {
    List<Event> events = new ArrayList<>(List.of(start(1)));
    for (int i = 0; i < 300; i++) {
      String name = "<".repeat(300) + i + ".";
      List<String> frames = IntStream.range(0, 30).mapToObj(depth -> name + depth).toList();
      events.add(stall("s" + i, name, i, 60, new Culprit(name, "m", "F", i), Detail.NONE, frames));
    }

    String page = report(events.toArray(Event[]::new)).toHtml();

    assertThat(page.length()).isLessThan(5_000_000);
    assertThat(page.contains("300 stalls, 18.0 s blocked")).isTrue();
  }

  private String status(Event... events) throws Exception {
    return json(report(events)).at("/verdict/status").asText();
  }

  private Report report(Event... events) throws Exception {
    return read(Events.write(directory.resolve("r.jsonl"), events));
  }

  static Report read(Path... files) throws Exception {
    return Report.read(List.of(files), null, null, false, share -> {});
  }

  static JsonNode json(Report report) throws Exception {
    return JsonReport.MAPPER.readTree(report.toJson());
  }
}
