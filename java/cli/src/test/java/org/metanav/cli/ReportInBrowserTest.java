package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.metanav.cli.report.Corridors.MARKUP;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.metanav.cli.report.Corridors;
import org.metanav.navigation.run.Scenes;

class ReportInBrowserTest {
    /** Opens the report on a phone's width, and writes down what the browser made of it. */
    private static final String PROBE = """
            <!DOCTYPE html><pre id="found"></pre>
            <iframe src="page.html" width="340" height="600"></iframe>
            <script>
            onload = () => {
              const view = frames[0], page = view.document, all = query => [...page.querySelectorAll(query)];
              all('details').forEach(details => details.open = true);
              const sticksOut = part => {
                const inner = part.getBoundingClientRect(), outer = part.closest('svg').getBoundingClientRect();
                return inner.left < outer.left - 1 || inner.right > outer.right + 1
                    || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
              };
              found.textContent = encodeURIComponent(JSON.stringify({
                sections: all('body > section').map(section => section.id).join(' '),
                active: all('script, img, link, iframe, [src], [href], [onerror]').length,
                loaded: view.performance.getEntriesByType('resource').length,
                overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
                narrowest: Math.min(...all('.pictures svg').map(svg => svg.getBoundingClientRect().width)),
                clipped: all('svg text, .curve, .walk, .shortest').filter(sticksOut).map(part => part.outerHTML),
                drawn: all('.curve, .shortest').filter(path => path.getTotalLength() > 0).length,
                names: all('th, li').map(cell => cell.textContent),
                plans: all('#walks svg').map(svg => svg.getAttribute('aria-label'))
              }));
            };
            </script>
            """;

    @TempDir
    Path folder;

    @Test
    void aReportOfRecordedScenesFitsAPhoneAndItsNamesStayText() throws IOException, InterruptedException {
        Optional<Path> chromium = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(directory -> Path.of(directory, "chromium"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent(), "skipped, since chromium is not on the PATH");
        String target = "bed" + MARKUP;
        Path pack = folder.resolve("scenes.safetensors");
        new Scenes(
                        null,
                        IntStream.range(0, 3)
                                .mapToObj(i -> Corridors.recorded(i + MARKUP + "</svg></table>", target, 4))
                                .toList())
                .writePack(pack);
        Path run = folder.resolve(MARKUP);
        Outcome.of("train --model local --tasks 2 --horizon 20 --iterations 3 --scenes", pack, "--out", run)
                .succeeded();
        Outcome.of("report", run, run, "--episodes 4 --adapt-episodes 20 --out", folder.resolve("page.html"))
                .succeeded();

        JsonNode found = probe(chromium.orElseThrow());
        String room = 1 + MARKUP + "</svg></table>";
        assertThat(found.get("sections").asText()).isEqualTo("runs learning adaptation scores costs walks");
        assertThat(found.get("active").asInt()).isZero();
        assertThat(found.get("loaded").asInt()).isZero();
        assertThat(found.get("overflow").asInt()).isZero();
        assertThat(found.get("narrowest").asDouble()).isGreaterThan(280);
        assertThat(found.get("clipped")).isEmpty();
        assertThat(found.get("drawn").asInt()).isGreaterThanOrEqualTo(14);
        assertThat(found.get("names")).extracting(JsonNode::asText).contains(run.toString(), room);
        assertThat(found.get("plans"))
                .extracting(JsonNode::asText)
                .containsOnly("Floor plan: " + target + " in " + room);
    }

    private JsonNode probe(Path chromium) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                chromium.toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--allow-file-access-from-files",
                "--dump-dom"));
        if ("root".equals(System.getProperty("user.name"))) {
            command.add("--no-sandbox");
        }
        command.add(
                Files.writeString(folder.resolve("probe.html"), PROBE).toUri().toString());
        Path dom = folder.resolve("dom.html");
        Path log = folder.resolve("chromium.log");
        Process browser = new ProcessBuilder(command)
                .redirectOutput(dom.toFile())
                .redirectError(log.toFile())
                .start();
        try {
            assertThat(browser.waitFor(2, TimeUnit.MINUTES))
                    .as("chromium has ended")
                    .isTrue();
        } finally {
            browser.descendants().forEach(ProcessHandle::destroyForcibly);
            browser.destroyForcibly();
        }
        Matcher found = Pattern.compile("<pre id=\"found\">([^<]+)").matcher(Files.readString(dom));
        assertThat(found.find()).as(Files.readString(log)).isTrue();
        return new ObjectMapper().readTree(URLDecoder.decode(found.group(1), StandardCharsets.UTF_8));
    }
}
