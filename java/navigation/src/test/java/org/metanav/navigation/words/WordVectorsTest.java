package org.metanav.navigation.words;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.RoomType;

class WordVectorsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alarm 1 2\nclock 3 -4\n",
                "2 2\nalarm 1 2\nclock 3 -4",
                "\uFEFFalarm 1 2 \r\n\r\nclock\t3.0\t-4e0\t\r\n",
                "alarm 1 2\rclock 3 -4\r",
                ",0,1\r\nalarm,1,2\r\n,,\r\nclock,3,-4\r\n",
                "\"alarm\",1,2\n\"clock\",\"3\",\"-4\"\n",
                ";;\nalarm; 1; 2\nclock; 3; -4\n",
                ", 0 0\n1,000 0 0\nalarm 1 2\nclock 3 -4\n",
                "3 2\nalarm 1 2\n\u00E9 0 0\nclock 3 -4",
                "ALARM 1 2\nClock 9 9\nclock 3 -4\n",
                ". . . 0 0\nalarm bell 9 9\nalarm\u00A0x 9 9\n\u0085 9 9\nalarm 1 2\nclock 3 -4\n",
                "alarm 1 2\nunwanted nan\nclock 3 -4\nalarm 1 2\n"
            })
    void readsTheSameMeanFromEveryForm(String text) throws IOException {
        WordVectors vectors = WordVectors.read(write(text), List.of("AlarmClock"));
        assertThat(vectors.size()).isEqualTo(2);
        assertThat(vectors.vector("AlarmClock")).containsExactly(2, -1);
    }

    @Test
    void prefersTheNameAsWrittenThenTheWholeThenItsParts() throws IOException {
        Path file = write("sofa 1\nSofa 2\narm 3\nchair 4\nARMCHAIR 5\ntv 6\nstand 8\n");
        WordVectors vectors = WordVectors.read(file, List.of("TVStand", "Sofa", "ArmChair"));
        assertThat(vectors.names()).containsExactly("TVStand", "Sofa", "ArmChair");
        assertThat(vectors.names()).extracting(name -> vectors.vector(name)[0]).containsExactly(7f, 2f, 5f);
    }

    static Stream<Arguments> badFiles() {
        return Stream.of(
                arguments("", "holds no word vectors"),
                arguments("alarm 1 2\n", "AlarmClock (needs 'clock'), Bed (needs 'bed')"),
                arguments("alarm 1 2\n\nclock 3\n", "line 3: 'clock' has 1 numbers, but line 1 sets the size to 2"),
                arguments("3 2\nalarm 1 2 3\n", "line 2: 'alarm' has 3 numbers"),
                arguments("alarm nan 2\n", "line 1: 'alarm' has 'nan'"),
                arguments("alarm 1 1e99\n", "'1e99', which is not a finite"),
                arguments("alarm 1 2f\n", "'2f', which is not a finite"),
                arguments("alarm;0,1;0,2\n", "expected a word and its numbers, with decimal points"),
                arguments("Word vectors\nalarm 1 2\n", "line 1: expected a word and its numbers"),
                arguments("alarm 1 2\n" + "x".repeat(5 << 20), "line 2: longer than 4194304 characters"),
                arguments("PK\3\4\n", "not UTF-8 text"),
                arguments("bed 1 2\nbed 1 3\n", "line 2: 'bed' came earlier"),
                arguments("alarm 1 2\nclock 3 -2\nbed 2 -0.0\n", "cannot be told apart: AlarmClock and Bed"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badFiles")
    void refusesABadFile(String text, String problem) throws IOException {
        Path file = write(text);
        assertThatThrownBy(() -> WordVectors.read(file, List.of("AlarmClock", "Bed")))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void optionalNamesMayBeMissingOrShareAVector() throws IOException {
        WordVectors vectors = WordVectors.read(
                write("oven 1 2\nstove 1 2\nalarm 3 4\n"), List.of(), List.of("Oven", "AlarmClock", "Stove"));
        assertThat(vectors.names()).containsExactly("Oven", "Stove");
        vectors.requireDistinct(List.of("Oven", "Oven"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> vectors.requireDistinct(vectors.names()))
                .withMessageContaining("Oven and Stove");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> vectors.vector("AlarmClock"))
                .withMessageContaining("AlarmClock");
    }

    @Test
    void cannotBeChangedThroughItsArrays() {
        float[] given = {1, 2};
        WordVectors vectors = WordVectors.of(Map.of("Bed", given));
        given[0] = 9;
        vectors.vector("Bed")[1] = 9;
        assertThat(vectors.vector("Bed")).containsExactly(1, 2);
    }

    @Test
    void refusesRaggedOrInfiniteArrays() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> WordVectors.of(Map.of("Bed", new float[1], "Sofa", new float[2])));
        assertThatIllegalArgumentException().isThrownBy(() -> WordVectors.of(Map.of("Bed", new float[] {Float.NaN})));
    }

    /** A policy trained on hashed vectors is useless if they change. */
    @Test
    void hashedVectorsAreTheSameEverywhere() {
        assertThat(WordVectors.hashed(List.of("Sofa"), 3).vector("Sofa"))
                .containsExactly(-0.43057624f, -0.2564186f, -0.8653633f);
    }

    @Property(tries = 100, seed = "1")
    void aHashedVectorHasUnitLengthAndDependsOnItsNameAlone(
            @ForAll @AlphaChars @StringLength(min = 1, max = 20) String name,
            @ForAll @IntRange(min = 2, max = 300) int size) {
        String upper = name.toUpperCase(Locale.ROOT);
        float[] vector = WordVectors.hashed(List.of(name), size).vector(name);
        WordVectors others = WordVectors.hashed(List.of(name + "s", upper), size);
        assertThat(vector).hasSize(size).isEqualTo(others.vector(upper)).isNotEqualTo(others.vector(name + "s"));
        double squares = 0;
        for (float value : vector) {
            squares += value * value;
        }
        assertThat(squares).isCloseTo(1, within(1e-5));
    }

    @Test
    void readsTheRealSample() throws IOException {
        Path real = Path.of(System.getProperty("repository.root"))
                .resolveSibling("shared/data")
                .resolve("words/spacy-lg-300d.txt");
        assumeTrue(Files.exists(real), "the word vector sample is not at " + real);
        List<String> targets = RoomType.ofRooms().stream()
                .flatMap(type -> type.defaultTargets().stream())
                .toList();
        WordVectors vectors = WordVectors.read(real, targets);
        assertThat(vectors.size()).isEqualTo(300);
        assertThat(vectors.names()).hasSize(15);
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("words.txt"), text);
    }
}
