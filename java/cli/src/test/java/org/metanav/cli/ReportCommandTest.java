package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.metanav.cli.report.Markup;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.train.Settings;

class ReportCommandTest {
    private static final String TRAIN = "train --targets Bed --tasks 2 --horizon 20 --iterations 2 --json --scenes";
    private static final String QUICKLY = "--episodes 4 --adapt-episodes 4 --json";

    @TempDir
    static Path shared;

    /** Without validation rooms, so that training scores nothing. */
    private static Path testScenes;

    private static Path run;
    private static Outcome training;

    @TempDir
    Path folder;

    @BeforeAll
    static void train() throws IOException {
        testScenes = CorridorScenes.write(shared.resolve("test"), 301, 302, 322);
        run = shared.resolve("run");
        training = Outcome.of(
                TRAIN, CorridorScenes.write(shared.resolve("all"), 301, 302, 321, 322), "--model local --out", run);
    }

    private Path train(String name, String options) {
        Outcome.of(TRAIN, testScenes, options, "--out", folder.resolve(name)).succeeded();
        return folder.resolve(name);
    }

    private Markup report(Object... words) throws IOException {
        Object[] all = new Object[words.length + 3];
        all[0] = "report " + QUICKLY;
        all[1] = "--out";
        all[2] = folder.resolve("page.html");
        System.arraycopy(words, 0, all, 3, words.length);
        return Markup.read(Path.of(Outcome.of(all).json().get("report").asText()));
    }

    private static void assertShows(Markup page, JsonNode scores) {
        assertThat(page.all("//*[@id='runs']//td").subList(0, 2))
                .containsExactly(change(scores, "sr"), change(scores, "spl"));
    }

    private static String change(JsonNode scores, String figure) {
        return String.format(
                Locale.ROOT,
                "%.3f → %.3f",
                scores.at("/before/" + figure).asDouble(),
                scores.at("/after/" + figure).asDouble());
    }

    @Test
    void trainingLeavesAReportOfItsOwnScores() throws IOException {
        Markup page = Markup.read(run.resolve("report.html"));
        assertShows(page, training.json());
        assertThat(page.all("//section[.//svg]/@id"))
                .containsExactly("learning", "adaptation", "scores", "costs", "walks");
        assertThat(training.err()).containsOnlyOnce("scoring   0%");
    }

    @Test
    void itScoresTheValidationRoomsUnlessAsked() throws IOException {
        Markup page = report(run);
        assertShows(
                page, Outcome.of("evaluate", run, QUICKLY, "--split validation").json());
        assertThat(page.text("/html")).contains("FloorPlan321").doesNotContain("FloorPlan322");
        assertThat(report(run, "--split test").text("/html"))
                .contains("In the test rooms", "FloorPlan322")
                .doesNotContain("FloorPlan321");
    }

    @ParameterizedTest
    @EnumSource(Settings.Method.class)
    void everyMethodIsComparedOnTheSameAxes(Settings.Method method) throws IOException {
        Path other = train(
                "other",
                "--method " + Main.spelling(method) + (method == Settings.Method.UMAML ? " --model local" : ""));
        Markup page = report(run, other, "--split test --protocol adaptivity --horizon 20");
        List<String> both = List.of(run.toString(), other.toString());
        assertThat(page.all("(//*[@id='learning']//svg[@role])[1]//title")).isEqualTo(both);
        assertThat(page.all("//*[@id='adaptation']//title"))
                .containsAll(method.isOnline() && !method.adaptsWhileWalking() ? both.subList(0, 1) : both);
        assertThat(page.all("//*[@id='walks']//path[@class='shortest']/@d")).hasSize(2);
        assertThat(page.text("//*[@id='runs']")).contains(Main.spelling(method)).doesNotContain("don't compare");
    }

    @Test
    void unfinishedAndAdaptedRunsSaySo() throws IOException {
        Path adapted = folder.resolve("adapted");
        Outcome.of("adapt", run, QUICKLY, "--scene FloorPlan321 --target Bed --out", adapted)
                .succeeded();
        Path unfinished = train("unfinished", "--method maml");
        assertThat(Markup.read(unfinished.resolve("report.html")).text("/html"))
                .contains("no validation room has a task");
        new RunFolder(unfinished).reopen();
        assertThat(unfinished.resolve("report.html")).doesNotExist();
        assertThat(report(adapted, unfinished, "--split test").text("/html"))
                .contains(
                        "have been adapted to Bed in FloorPlan321",
                        "The adaptation that made the run",
                        adapted + " holds no metrics of training",
                        "The run is not finished");
    }

    @Test
    void onlyAReportIsReplacedWithoutForce() throws IOException {
        Path page = Files.writeString(folder.resolve("page.html"), "<!DOCTYPE html>mine");
        Outcome.of("report", run, "--out", page).failedWith("is not a report");
        assertThat(page).hasContent("<!DOCTYPE html>mine");
        report(run, "--force");
        assertThat(report(run, "--horizon 7").text("/html")).contains("up to 7 steps");
    }

    @Test
    void badInputIsRefusedBeforeAnyScoring() {
        Path page = folder.resolve("page.html");
        Outcome.of("report", run, "--force --out", folder).failedWith("is a directory");
        Outcome.of("report", run, "--out", folder.resolve("no/page.html")).failedWith("directory does not exist");
        Outcome.of("report", run, folder, "--out", page).failedWith("is not a run");
        Outcome.of("report", run, "--targets Unicorn --out", page).failedWith("Unicorn");
        Outcome.of("report", run, "--protocol cross-source --out", page).failedWith("--scenes");
        Outcome.of("report" + " x".repeat(22), "--out", page).failedWith("1 to 21 runs, not 22");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aReportThatCannotBeWrittenLosesNoRun() {
        Path blocked = folder.resolve("blocked");
        // The note about scoring comes after the run is saved, and before its report is.
        StringWriter err = new StringWriter() {
            @Override
            public void flush() {
                if (toString().contains("nothing is scored")) {
                    blocked.resolve("report.html").toFile().mkdir();
                }
            }
        };
        int status = Main.run(
                Main.commandLine().setOut(new PrintWriter(new StringWriter())).setErr(new PrintWriter(err)),
                Outcome.arguments(TRAIN, testScenes, "--method maml --out", blocked));
        assertThat(status).isZero();
        assertThat(err.toString()).contains("The run is saved, but its report is not");
        Outcome.of("evaluate", blocked, QUICKLY).succeeded();
    }
}
