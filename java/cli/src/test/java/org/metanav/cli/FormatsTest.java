package org.metanav.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every format alike. */
class FormatsTest {
    private static final int MUTANTS = 100;

    @TempDir
    Path folder;

    static Stream<Format> textFormats() {
        return Formats.all().stream()
                .filter(format -> format.kind() == Format.Kind.TABLE || format.kind() == Format.Kind.JSON);
    }

    @ParameterizedTest
    @MethodSource("org.metanav.cli.Formats#all")
    void theFuzzersSeedIsReadAndItsMutantsAreReadOrRefused(Format format) throws IOException {
        byte[] seed = format.writeSample(folder);
        assertThat(Fuzz.accepts(format, folder, seed)).isTrue();
        // Jackson takes this for UTF-32.
        assertThat(Fuzz.accepts(format, folder, "{\0\0\0\"key\": 1}".getBytes(UTF_8)))
                .isFalse();
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < MUTANTS; i++) {
            byte[] mutant = Arrays.copyOf(seed, i % 10 == 0 ? 1 + random.nextInt(seed.length) : seed.length);
            // Headers come first, so early bytes are the likelier to change.
            mutant[random.nextInt(1 + random.nextInt(mutant.length))] ^= (byte) (1 << random.nextInt(8));
            refused += Fuzz.accepts(format, folder, mutant) ? 0 : 1;
        }
        assertThat(refused).isPositive();
    }

    @ParameterizedTest
    @MethodSource("textFormats")
    void textGivesTheSameHoweverItWasSaved(Format format) throws IOException {
        String clean = new String(format.writeSample(folder), UTF_8);
        Object expected = format.read(folder);
        List<String> forms = new ArrayList<>(List.of(
                clean.replaceAll("\\R", "\r\n"),
                "\uFEFF" + clean,
                "\n" + clean.replaceAll("\\R", "\n\n") + "\n \n",
                clean.stripTrailing()));
        if (format.kind() == Format.Kind.TABLE) {
            for (String separator : List.of("\t", ",", ";")) {
                forms.add(clean.replaceAll(clean.contains("\t") ? "\t" : "[ ,]", separator));
            }
        }
        for (String form : forms) {
            format.replace(folder, form.getBytes(UTF_8));
            assertThat(format.read(folder)).as(form).isEqualTo(expected);
        }
    }

    @Test
    void aTruncatedOrOversizedFileIsRefusedInASmallHeap() throws IOException, InterruptedException {
        Jvm jvm = Jvm.with("-Xmx256m", "-Drepository.root=" + System.getProperty("repository.root"));
        long cases = Formats.all().stream()
                .flatMap(format -> Stream.of(HostileFiles.Damage.values()).filter(damage -> damage.suits(format)))
                .count();
        assertThat(Jvm.finish(jvm.startProgram(HostileFiles.class, folder))
                        .succeeded()
                        .out()
                        .lines())
                .hasSize((int) cases)
                .allMatch(line -> line.contains(" ms refused: "));
    }
}
