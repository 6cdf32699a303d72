package org.metanav.navigation.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.metanav.navigation.source.Messy.assertRefused;
import static org.metanav.navigation.source.Messy.edit;
import static org.metanav.navigation.source.SampleScenes.object;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;

class MapFolderTest {
    private static final int ROWS = 120;
    private static final int COLUMNS = 100;

    @TempDir
    Path folder;

    /** The channel of a pixel, or -1. */
    private Path map(double[] origin, IntBinaryOperator channelAt) throws IOException {
        byte[] pixels = new byte[3 * ROWS * COLUMNS];
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] = (byte) (channelAt.applyAsInt(i / COLUMNS % ROWS, i % COLUMNS) == i / (ROWS * COLUMNS) ? 1 : 0);
        }
        SampleScenes.json(
                folder.resolve("My_House_1_map.json"),
                object("origin", origin, "classes", List.of("potted plant", "tv")));
        SampleScenes.npy(folder.resolve("My_House_1_map.npy"), "|b1", false, pixels, 3, ROWS, COLUMNS);
        return folder.resolve("My_House_1_map.npy");
    }

    /** Habitat's x runs from -3 and its z from 2. A plant stands at x 1 to 1.5, z 3 to 3.25, and a speck is a TV. */
    private Path plantRoom() throws IOException {
        return map(
                new double[] {200, -300},
                (row, column) -> row / 10 == 8 && column / 5 == 4 ? 1 : row == 5 && column < 3 ? 2 : 0);
    }

    private static Object episode(double x, double z, double leftTurn, String category, int id, int floor) {
        double half = Math.toRadians(leftTurn) / 2;
        return object(
                "start_position",
                List.of(x, 0.2, z),
                "start_rotation",
                List.of(Math.cos(half), 0, Math.sin(half), 0),
                "object_category",
                category,
                "object_id",
                id,
                "floor_id",
                floor);
    }

    private Path episodes(Object... episodes) throws IOException {
        Path file = folder.resolve("val/content/My_House_episodes.json.gz");
        SampleScenes.json(file, object("episodes", episodes));
        return file;
    }

    @Test
    void aStartFacesWhatItFacesInHabitat() throws IOException {
        plantRoom();
        // Unturned, Habitat's agent faces -z with +x on its right; a quarter turn left faces -x.
        episodes(
                episode(1.25, 5, 0, "potted plant", 0, 1),
                episode(2.5, 3.125, 90, "potted plant", 0, 1),
                episode(-1, 3.125, -90, "potted plant", 0, 1),
                episode(1.25, 2.25, 180, "potted plant", 0, 1),
                episode(0.25, 4.125, 0, "potted plant", 0, 1));
        Found found = SceneFolder.read(folder);
        Room room = (Room) found.scenes().get(0);
        assertThat(List.of(room.name(), room.type(), room.number()))
                .containsExactly("My_House/1", RoomType.BUILDING, Scene.UNNUMBERED);
        assertThat(room.objects()).containsExactly(new Furnishing("PottedPlant", new Box(1, 0, -3.25, 1.5, 0.9, -3)));
        assertThat(room.cells())
                .contains(new Cell(-12, -8), new Cell(11, -27))
                .doesNotContain(new Cell(12, -8), new Cell(0, -7));
        assertThat(found.episodes())
                .allMatch(start ->
                        start.scene().equals("My_House/1") && start.target().equals("PottedPlant"))
                .extracting(start -> Math.round(Math.IEEEremainder(
                        Math.toDegrees(Math.atan2(1.25 - start.x(), -3.125 - start.z())) - start.degrees(), 360)))
                .containsExactly(0L, 0L, 0L, 0L, 45L);
        assertThat(found.leftOut()).containsExactly("My_House/1: 1 speck of fewer than 4 pixels");
    }

    /** The wall is one pixel thick once the floor is widened, and the door is 30 cm of floor. */
    @Test
    void wallsStayClosedAndDoorsOpenAtAnyAngle() throws IOException {
        Random random = new Random(1);
        for (int trial = 0; trial < 60; trial++) {
            double angle = trial < 16 ? trial * Math.PI / 4 : random.nextDouble() * Math.PI;
            double[] origin = {random.nextInt(25), random.nextInt(25)};
            for (boolean hasDoor : new boolean[] {false, true}) {
                map(origin, (row, column) -> {
                    double across = (row - 60) * Math.cos(angle) + (column - 50) * Math.sin(angle);
                    double along = (column - 50) * Math.cos(angle) - (row - 60) * Math.sin(angle);
                    boolean isCrack = row % 17 == 0 && Math.abs(across) > 8;
                    return row < 2 && column < 2
                            ? 1
                            : isCrack || (Math.abs(across) <= 2.6 && !(hasDoor && Math.abs(along) <= 3)) ? -1 : 0;
                });
                List<Cell> cells = ((Room) SceneFolder.read(folder).scenes().get(0)).cells();
                int[][] next = cells.stream()
                        .map(cell -> IntStream.range(0, 9)
                                .map(i -> Collections.binarySearch(
                                        cells, new Cell(cell.x() + i / 3 - 1, cell.z() + i % 3 - 1)))
                                .toArray())
                        .toArray(int[][]::new);
                assertThat(Components.of(next))
                        .as("angle %s, door %s", angle, hasDoor)
                        .hasSize(hasDoor ? 1 : 2);
                assertThat(cells.size()).isGreaterThan(ROWS * COLUMNS / 25 * 8 / 10);
            }
        }
    }

    @Test
    void otherTypesOrdersAndSavesGiveTheSame() throws IOException {
        Path array = plantRoom();
        episodes(episode(0, 4, 30, "potted plant", 0, 1));
        Found clean = SceneFolder.read(folder);
        byte[] file = Files.readAllBytes(array);
        int count = 3 * ROWS * COLUMNS;
        ByteBuffer floats = ByteBuffer.allocate(4 * count).order(ByteOrder.BIG_ENDIAN);
        for (int i = 0; i < count; i++) {
            floats.putFloat(file[file.length - count + (i % 3 * ROWS + i / 3 % ROWS) * COLUMNS + i / 3 / ROWS] * 0.5f);
        }
        SampleScenes.npy(array, ">f4", true, floats.array(), 3, ROWS, COLUMNS);
        Messy.resaveJson(folder);
        assertThat(SceneFolder.read(folder)).isEqualTo(clean);
    }

    @Test
    void episodesThatCannotBeWalkedAreCounted() throws IOException {
        plantRoom();
        episodes(
                episode(0, 4, 0, "potted plant", 0, 2),
                episode(0, 4, 0, "tv", 1, 1),
                episode(9, 4, 0, "potted plant", 0, 1));
        Found found = SceneFolder.read(folder);
        assertThat(found.episodes()).isEmpty();
        assertThat(found.leftOut())
                .contains(
                        "My_House: 1 episode on a floor that was not read",
                        "My_House: 1 episode starting off the free floor",
                        "My_House: 1 episode whose target is not on the map");
    }

    @Test
    void refusesBadFiles() throws IOException {
        Path array = plantRoom();
        Path description = folder.resolve("My_House_1_map.json");
        for (Path file : List.of(array, description, episodes(episode(0, 4, 0, "tv", 0, 1)))) {
            Messy.assertTruncationsRefused(folder, file);
        }
        assertRefused(folder, "gives 'Tv' the object_id 0");
        edit(episodes(episode(0, 4, 0, "tv", 1, 1)), text -> text.replace("[1.0,0,0.0,0]", "[0,0,0,1]"));
        assertRefused(folder, "its order must be w, x, y, z");
        SampleScenes.npy(array, "|O", false, new byte[3], 3, 1, 1);
        assertRefused(folder, "has dtype '|O'");
        SampleScenes.npy(array, "|u1", false, new byte[0], 3, 100_000, 100_000);
        assertRefused(folder, "sides of at most 4000");
        SampleScenes.npy(array, "|u1", false, new byte[4], 4, 1, 1);
        assertRefused(folder, "has 2 names, but the map has 3 channels");
        episodes();
        map(new double[2], (row, column) -> 0);
        assertRefused(folder, "no scene is left", "has no objects");
        Files.delete(description);
        assertRefused(folder, "My_House_1_map.json: no such file");
        Files.delete(array);
        assertRefused(folder, "does not unpickle");
    }
}
