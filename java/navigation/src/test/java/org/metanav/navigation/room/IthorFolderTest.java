package org.metanav.navigation.room;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.metanav.learn.io.BadFileException;

class IthorFolderTest {
    private static final String BOX =
            "'axisAlignedBoundingBox':{'cornerPoints':[[0,0,0]],'size':{'x':2,'y':1,'z':4},'center':{'x':1,'y':0.5,'z':-1}}";
    private static final String FLOOR = "'Floor|0':{'objectType':'Floor'," + BOX + "}";
    private static final String BED =
            "'Bed|1':{'position':{'x':9}," + BOX + ",'objectType':'Bed','parentReceptacles':null}";
    private static final String OBJECTS = "{" + BED + "," + FLOOR + "}";

    @TempDir
    Path folder;

    @BeforeEach
    void writeOneRoom() throws IOException {
        Files.createDirectory(folder.resolve("layouts"));
        Files.createDirectory(folder.resolve("objects"));
        writeRoom(307);
    }

    @Test
    void readsCellsAndBoxes() throws IOException {
        Box box = new Box(0, 0, -3, 2, 1, 1);
        assertThat(IthorFolder.read(folder))
                .containsExactly(new Room(
                        "FloorPlan307",
                        RoomType.BEDROOM,
                        7,
                        List.of(new Cell(-5, 2), new Cell(0, 3)),
                        box,
                        List.of(new Furnishing("Bed", box))));
    }

    @Test
    void sortsRoomsByNumberAndIgnoresStrayFiles() throws IOException {
        for (int plan : new int[] {430, 10, 201, 2}) {
            writeRoom(plan);
        }
        Files.writeString(folder.resolve("layouts/.DS_Store"), "");
        Files.writeString(folder.resolve("layouts/._FloorPlan3-layout.npy"), "");
        Files.writeString(folder.resolve("objects/LICENSE"), "");
        assertThat(IthorFolder.read(folder))
                .extracting(room -> room.type().label() + room.number())
                .containsExactly("kitchen2", "kitchen10", "living_room1", "bedroom7", "bathroom30");
    }

    @ParameterizedTest
    @CsvSource({"<f4, false", ">f4, true", ">f8, false", "<f8, true"})
    void readsEveryFloatLayoutAlike(String dtype, boolean byColumn) throws IOException {
        double[] values = byColumn ? new double[] {1, 2, 3, 0.25, 0.5, 0.75} : new double[] {1, 0.25, 2, 0.5, 3, 0.75};
        writeLayout(307, dtype, byColumn, "(3, 2)", values);
        assertThat(IthorFolder.read(folder).get(0).cells())
                .containsExactly(new Cell(4, 1), new Cell(8, 2), new Cell(12, 3));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <f8 | (1, 2) | 0.3  | position 1: z = 0.3 is off the 0.25 m grid
            <f8 | (1, 2) | NaN  | z = NaN is not within 1 km
            <f8 | (1, 2) | 2000 | z = 2000.0 is not within 1 km
            <f8 | (2, 2) | 0    | 4 values need 32 bytes, but 16 are there
            <f8 | (2,)   | 0    | rows of (x, z)
            <f8 | (0, 2) | 0    | rows of (x, z)
            <i8 | (1, 2) | 0    | must be float64 or float32
            """)
    void refusesABadLayout(String dtype, String shape, double z, String problem) throws IOException {
        writeLayout(307, dtype, false, shape, 0, z);
        assertRefused("FloorPlan307-layout.npy", problem);
    }

    static Stream<Arguments> badObjects() {
        return Stream.of(
                arguments("[]", "must hold a JSON object"),
                arguments("{" + BED + "}", "one object of type Floor, but has 0"),
                arguments("{" + FLOOR + "}", "objects besides the floor"),
                arguments(
                        "{" + FLOOR + ",\n'Mug|2':{'objectType':'Mug'}}",
                        "line 2: object 'Mug|2': it has no axisAligned"),
                arguments(OBJECTS.replace("'Bed',", "7,"), "it has no objectType"),
                arguments(OBJECTS.replace("'y':1,", "'y':'tall',"), "size needs the numbers"),
                arguments(OBJECTS.replace("'x':2", "'x':-2"), "x runs from 2.0 to 0.0"),
                arguments("{" + BED + ",\n\n" + FLOOR, "line 3: not valid JSON"),
                arguments(OBJECTS + OBJECTS, "more JSON follows"));
    }

    @ParameterizedTest
    @MethodSource("badObjects")
    void refusesBadObjects(String json, String problem) throws IOException {
        writeObjects(307, json);
        assertRefused("FloorPlan307_physics.json.gz", problem);
    }

    @Test
    void boundsDecompression() throws IOException {
        byte[] spaces = " ".repeat(1_000_000).getBytes(StandardCharsets.UTF_8);
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(objects(307)))) {
            out.write('{');
            for (int i = 0; i < 101; i++) {
                out.write(spaces);
            }
        }
        assertRefused("over 100 MB");
    }

    @Test
    void refusesEveryTruncation() throws IOException {
        for (Path file : List.of(layout(307), objects(307))) {
            byte[] whole = Files.readAllBytes(file);
            for (int length = 0; length < whole.length; length++) {
                Files.write(file, Arrays.copyOf(whole, length));
                assertRefused(file + ": ");
            }
            Files.write(file, whole);
        }
    }

    @Test
    void namesTheMissingHalfOfARoom() throws IOException {
        Files.delete(objects(307));
        assertRefused(objects(307) + ": no such file", "layouts/FloorPlan307-layout.npy");
        Files.delete(layout(307));
        assertRefused("holds no iTHOR rooms");
        writeObjects(307, OBJECTS);
        assertRefused(layout(307) + ": no such file");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 31, 101, 200, 501})
    void refusesAPlanOfNoKnownType(int plan) throws IOException {
        writeRoom(plan);
        assertRefused("FloorPlan" + plan + " has no room type");
    }

    @Test
    void readsTheRealRooms() throws IOException {
        Path real = Path.of(System.getProperty("repository.root"))
                .resolveSibling("shared/data")
                .resolve("ithor");
        assumeTrue(Files.isDirectory(real), "the iTHOR data is not at " + real);
        List<Room> rooms = IthorFolder.read(real);
        assertThat(rooms).hasSize(120);
        assertThat(rooms.stream().mapToInt(room -> room.cells().size()).sum()).isEqualTo(14_642);
        assertThat(rooms)
                .allSatisfy(room -> assertThat(room.objects())
                        .extracting(Furnishing::type)
                        .containsAll(room.type().defaultTargets()));
    }

    private void assertRefused(String... parts) {
        assertThatThrownBy(() -> IthorFolder.read(folder))
                .isInstanceOf(BadFileException.class)
                .hasMessageContainingAll(parts);
    }

    private void writeRoom(int plan) throws IOException {
        writeLayout(plan, "<f8", false, "(2, 2)", -0.0, 0.75, -1.25, 0.5);
        writeObjects(plan, OBJECTS);
    }

    private void writeLayout(int plan, String dtype, boolean byColumn, String shape, double... values)
            throws IOException {
        String header = "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n"
                .formatted(dtype, byColumn ? "True" : "False", shape);
        ByteBuffer bytes = ByteBuffer.allocate(1000).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1)).putShort((short) header.length());
        bytes.put(header.getBytes(StandardCharsets.ISO_8859_1));
        bytes.order(dtype.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        for (double value : values) {
            if (dtype.endsWith("4")) {
                bytes.putFloat((float) value);
            } else {
                bytes.putDouble(value);
            }
        }
        Files.write(layout(plan), Arrays.copyOf(bytes.array(), bytes.position()));
    }

    private void writeObjects(int plan, String json) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(objects(plan)))) {
            out.write(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
        }
    }

    private Path layout(int plan) {
        return folder.resolve("layouts/FloorPlan" + plan + "-layout.npy");
    }

    private Path objects(int plan) {
        return folder.resolve("objects/FloorPlan" + plan + "_physics.json.gz");
    }
}
