package org.metanav.navigation.source;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.world.Split;

class TablesTest {
    private static final String SPLIT = "scene,split\nFloorPlan1,train\n2t7WUuJeko7,val\n17,validation\nHouse/0,test\n";
    private static final String EPISODES =
            "scene,target,x,z,heading,horizon\nFloorPlan1,Sink,-1.25,2.5,135,0\nHouse/0,Bed,3,0.125,-22.5,30\n";

    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("table.csv"), text);
    }

    static Stream<UnaryOperator<String>> saves() {
        return Stream.of(
                text -> text,
                text -> "\uFEFF" + text.replace("\n", "\r\n"),
                text -> "\n" + text.replace("\n", "\n\n,\n"),
                text -> text.replace(',', '\t').strip(),
                text -> text.replace(',', ';').replace('.', ','),
                text -> text.replaceAll("[^,\n]+", "\"$0\""),
                text -> "My scenes, by split\n\n"
                        + text.replace("scene,", " Scene , ").replace("train", "TRAIN"),
                text -> text.replace("\n", ",note\n"));
    }

    @ParameterizedTest
    @MethodSource("saves")
    void everySaveGivesTheSame(UnaryOperator<String> save) throws IOException {
        assertThat(SplitFile.read(file(save.apply(SPLIT))))
                .containsExactly(
                        Map.entry("FloorPlan1", Split.TRAIN),
                        Map.entry("2t7WUuJeko7", Split.VALIDATION),
                        Map.entry("17", Split.VALIDATION),
                        Map.entry("House/0", Split.TEST));
        assertThat(EpisodeFile.read(file(save.apply(EPISODES))))
                .containsExactly(
                        new FixedEpisode("FloorPlan1", "Sink", -1.25, 2.5, 135, 1),
                        new FixedEpisode("House/0", "Bed", 3, 0.125, -22.5, 0));
    }

    @Test
    void columnsComeInAnyOrderAndTheHorizonIsOptional() throws IOException {
        assertThat(EpisodeFile.read(file("heading,z,x,target,scene\n90,1,2,Bed,A\n")))
                .containsExactly(new FixedEpisode("A", "Bed", 2, 1, 90, 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            A,Bed,1,5,2,5,90,0 ~ line 4: it has 8 cells
            A,Bed,1,2,90,60    ~ line 4: the horizon is 60.0
            A,Bed,1m,2,90      ~ line 4: its x is '1m'
            A,Bed,NaN,2,90     ~ line 4: its x is 'NaN'
            A,Bed,1e9,2,90     ~ within 1 km
            A,,1,2,90          ~ line 4: its target is empty
            A,Bed,1            ~ line 4: its z is empty
            "A,Bed,1,2,90      ~ not closed
            """)
    void refusesABadEpisode(String row, String problem) {
        assertThatThrownBy(() -> EpisodeFile.read(file(EPISODES + row)))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void refusesABadSplit() throws IOException {
        assertRefused(file(SPLIT + "FloorPlan1,test"), "line 6: 'FloorPlan1' is in another part");
        assertRefused(file(SPLIT + "A,val_unseen"), "must be train, val or test");
        assertRefused(file("scene,split\n"), "no rows");
        assertRefused(file("scan,split\na,test"), "has no column 'scene'; the columns are 'scan', 'split'");
        assertRefused(Files.writeString(file(""), SPLIT, UTF_16LE), "not UTF-8");
        assertRefused(file(SPLIT + ",".repeat(200_000)), "too large");
        Messy.resize(file(SPLIT), 1L << 33);
        assertRefused(folder.resolve("table.csv"), "at most 16 MB");
    }

    private static void assertRefused(Path file, String problem) {
        assertThatThrownBy(() -> SplitFile.read(file))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(problem);
    }
}
