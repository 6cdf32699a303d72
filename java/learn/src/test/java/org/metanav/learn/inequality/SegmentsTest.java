package org.metanav.learn.inequality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A memory segment's buffer belongs to one thread, and can be freed. Java 17 has them only behind an option. */
class SegmentsTest {
    private static final String PROGRAM = """
            import java.nio.*;
            import org.metanav.kernels.*;
            import org.metanav.learn.inequality.*;

            class Program {
                public static void main(String[] args) {
                    var scope = %s;
                    DoubleBuffer buffer = %s.asByteBuffer().order(ByteOrder.nativeOrder()).asDoubleBuffer();
                    for (int i = 0; i < buffer.limit(); i++) {
                        buffer.put(i, i < buffer.limit() / 2 ? 0 : 1);
                    }
                    Incomes incomes = Incomes.of(Span.of(buffer));
                    InequalityCalculator calculator = new InequalityCalculator(Device.cpu(2));
                    System.out.println("gini " + (float) calculator.index(Inequality.gini(), incomes));
                    scope.close();
                    try {
                        calculator.index(Inequality.theil(), incomes);
                    } catch (IllegalStateException e) {
                        System.out.println("refused once freed");
                    }
                }
            }
            """;

    @Test
    void aConfinedBufferWorksOnManyThreadsAndIsRefusedOnceItIsFreed(@TempDir Path folder)
            throws IOException, InterruptedException {
        int version = Runtime.version().feature();
        assumeTrue(version == 17 || version >= 22, "memory segments differ in Java 18 to 21");
        Files.writeString(
                folder.resolve("Program.java"),
                version == 17
                        ? PROGRAM.formatted(
                                "jdk.incubator.foreign.ResourceScope.newConfinedScope()",
                                "jdk.incubator.foreign.MemorySegment.allocateNative(1 << 24, scope)")
                        : PROGRAM.formatted("java.lang.foreign.Arena.ofConfined()", "scope.allocate(1 << 24, 8)"));
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-modules=" + (version == 17 ? "jdk.incubator.foreign" : "java.base"),
                        "-Dorg.bytedeco.javacpp.cachedir="
                                + System.getProperty("org.bytedeco.javacpp.cachedir", folder.toString()),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "Program.java")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("gini 0.5", "refused once freed");
        assertThat(process.waitFor()).isZero();
    }
}
