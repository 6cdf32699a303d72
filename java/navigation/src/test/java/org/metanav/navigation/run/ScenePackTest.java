package org.metanav.navigation.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.world.Split;

class ScenePackTest {
    private static final Path FORMAT_1 = Path.of("src/test/resources/format-1-scene-packs");

    @TempDir
    Path folder;

    static Scenes recorded() {
        return new Corridors()
                .scenes(2)
                .withSplit(Map.of(
                        "house00/room-0",
                        Split.TRAIN,
                        "house00/room-1",
                        Split.VALIDATION,
                        "house01/room-0",
                        Split.TEST))
                .withEpisodes(List.of(new FixedEpisode("house01/room-0", "bed", 0.1, 2, 33, 0)));
    }

    static Scenes geometry() {
        Box floor = new Box(-1, 0, -1, 1, 0, 4);
        List<Cell> cells = IntStream.range(0, 12).mapToObj(z -> new Cell(0, z)).toList();
        List<Furnishing> objects = List.of(
                new Furnishing("Bed", new Box(-0.5, 0, 3, 0.5, 0.6, 4)),
                new Furnishing("<b>\"é", new Box(0.3, 0, 0, 0.7, 1, 0.1)));
        return new Scenes(null, List.of(new Room("FloorPlan322", RoomType.BEDROOM, 22, cells, floor, objects)));
    }

    private static void assertSame(Scenes read, Scenes written) throws IOException {
        assertThat(read.found().episodes()).isEqualTo(written.found().episodes());
        assertThat(read.found().kind()).isEqualTo(written.found().kind());
        assertThat(read.rooms()).hasSameSizeAs(written.rooms());
        for (Scene room : written.rooms()) {
            Scene other = read.room(room.name());
            assertThat(read.partOf(other)).isEqualTo(written.partOf(room));
            if (room instanceof RecordedScene original && other instanceof RecordedScene copy) {
                assertThat(copy.type()).isEqualTo(original.type());
                assertThat(copy.graph()).usingRecursiveComparison().isEqualTo(original.graph());
                assertThat(copy.objects()).isEqualTo(original.objects());
                assertThat(copy.frames().classes()).isEqualTo(original.frames().classes());
                assertThat(copy.features()).isEqualTo(original.features());
                assertThat(copy.classMaps()).isEqualTo(original.classMaps());
            } else {
                assertThat(other).isEqualTo(room);
            }
        }
    }

    @Test
    void aPackHoldsAllThatWasWritten() throws IOException {
        for (Scenes scenes : List.of(recorded(), geometry(), Scenes.generated())) {
            scenes.writePack(folder.resolve("pack"));
            assertSame(Scenes.read(folder.resolve("pack")), scenes);
        }
    }

    @Test
    void packsOfFormat1OpenWhole() throws IOException {
        assertSame(Scenes.read(FORMAT_1.resolve("recorded.pack")), recorded());
        assertSame(Scenes.read(FORMAT_1.resolve("geometry.pack")), geometry());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "metanav.scenes":"1" | "metanav.scenes":"2" | needs a later metanav
            "metanav.scenes"     | "metanav.others"     | is no scene pack
            scenes\\":4          | scenes\\":5          | has no metadata '4'
            bedroom              | ballrum              | its metadata '0' is damaged
            "shape":[4,12]       | "shape":[12,4]       | has the shape [12, 4], not [4, 12]
            "shape":[4,1,12,8]   | "shape":[4,2,12,4]   | 12 headings and 1 tilt, or 8 and 2
            """)
    void damageIsRefusedByName(String text, String damaged, String cause) throws IOException {
        String bytes = Files.readString(FORMAT_1.resolve("recorded.pack"), StandardCharsets.ISO_8859_1);
        assertThat(bytes).contains(text);
        Path file =
                Files.writeString(folder.resolve("pack"), bytes.replace(text, damaged), StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> Scenes.read(file))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(cause);
    }
}
