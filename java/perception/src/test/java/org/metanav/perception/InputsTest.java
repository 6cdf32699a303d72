package org.metanav.perception;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.metanav.learn.io.BadFileException;

/** Images and lists of classes, as people save and break them. */
class InputsTest {
    @TempDir
    Path folder;

    @Property(tries = 60, seed = "1")
    void aCutIsTheCentreOfTheWholeResize(
            @ForAll @IntRange(min = 8, max = 80) int width,
            @ForAll @IntRange(min = 8, max = 80) int height,
            @ForAll @IntRange(min = 1, max = 40) int side,
            @ForAll @IntRange(max = 9) int margin) {
        byte[] pixels = new byte[3 * width * height];
        new Random(width).nextBytes(pixels);
        RgbImage image = new RgbImage(width, height, pixels);
        int outer = side + 2 * margin;
        FloatBuffer whole = FloatBuffer.allocate(3 * outer * outer);
        FloatBuffer cut = FloatBuffer.allocate(3 * side * side);
        Preprocessing.UNIT.write(image, new Size(outer, outer), new Size(outer, outer), whole);
        Preprocessing.UNIT.write(image, new Size(outer, outer), new Size(side, side), cut);
        for (int row = 0; row < 3 * side; row++) {
            int start = (row / side * outer + row % side + margin) * outer + margin;
            assertThat(cut.slice(row * side, side)).isEqualTo(whole.slice(start, side));
        }
    }

    @Test
    void greyKeepsItsLevels() throws IOException {
        BufferedImage grey = new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_GRAY);
        grey.getRaster().setSample(0, 0, 0, 60);
        ImageIO.write(grey, "png", folder.resolve("a.png").toFile());
        assertThat(ImageFile.read(folder.resolve("a.png")).pixels).containsExactly(60, 60, 60);
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpg"})
    void aTruncatedImageIsRefusedAndADamagedOneNeverThrowsAnythingElse(String format) throws IOException {
        Path file = Pictures.noise(folder.resolve("a." + format), 1);
        byte[] whole = Files.readAllBytes(file);
        for (int length = 0; length < whole.length - 30; length += 23) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> ImageFile.read(file)).isInstanceOf(BadFileException.class);
        }
        Random random = new Random(2);
        for (int trial = 0; trial < 200; trial++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(trial % 2 == 0 ? 200 : whole.length)] = (byte) random.nextInt();
            Files.write(file, damaged);
            try {
                assertThat(ImageFile.read(file).pixels).isNotEmpty();
            } catch (BadFileException e) {
                assertThat(e).hasMessageStartingWith(file.toString());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"60000, 60000, must have from 1 to 33554432", "9000, 2, at most 10 times"})
    void anImageIsRefusedByItsHeader(int width, int height, String cause) throws IOException {
        Path file = Pictures.noise(folder.resolve("a.png"), 1);
        Files.write(
                file,
                ByteBuffer.wrap(Files.readAllBytes(file))
                        .putInt(16, width)
                        .putInt(20, height)
                        .array());
        assertThatThrownBy(() -> ImageFile.read(file))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void anotherFormatIsNamed() throws IOException {
        Path file = Files.move(Pictures.noise(folder.resolve("a.bmp"), 1), folder.resolve("a.png"));
        assertThatThrownBy(() -> ImageFile.read(file)).hasMessageContaining("is a BMP image");
    }

    private ClassNames classes(String text) throws IOException {
        return new ClassNames(Files.writeString(folder.resolve("classes.txt"), text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF__background__\r\ndining table\r\nN/A\r\ntv\r\n",
                "\n  Background \n\ndining table,,\n,,\n-\n\"tv\"\n\n",
                "0,background\r1,\"dining table\"\r3,tv",
                "1;dining table\n3;tv",
                "1\tdining table\n2: n/a\n3 tv"
            })
    void aListOfClassesMayBeSavedInManyWays(String text) throws IOException {
        assertThat(classes(text).settings()).isEqualTo("[dining table, tv] [0, 1, 0, 2]");
    }

    @Test
    void anUnclearListOfClassesIsRefused() throws IOException {
        Map.of(
                        "id,name\n1,tv",
                        "'id,name' does not",
                        "1 tv\n1 bed",
                        "label 1 is named twice",
                        "70000 tv",
                        "not below 65536",
                        "tv\t3",
                        "holds a tab",
                        "\n-\n",
                        "names no class",
                        "x".repeat(2_000_000),
                        "the limit is")
                .forEach(
                        (text, cause) -> assertThatThrownBy(() -> classes(text)).hasMessageContaining(cause));
        Path wide = Files.writeString(folder.resolve("wide.txt"), "tv", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> new ClassNames(wide)).hasMessageContaining("not UTF-8");
    }

    @Test
    void aClassFitsAByte() throws IOException {
        String most = IntStream.range(0, 255).mapToObj(i -> "thing" + i + "\n").collect(Collectors.joining());
        assertThat(Byte.toUnsignedInt(classes(most).classOf(254))).isEqualTo(255);
        assertThatThrownBy(() -> classes(most + "another")).hasMessageContaining("more than 255 classes");
    }
}
