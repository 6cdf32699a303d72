package org.metanav.cli;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The perception module, which is absent here, tests the rest. */
class ExtractCommandTest {
    @ParameterizedTest
    @CsvSource({
        "--json, needs the optional module metanav-perception",
        "--segmenter s.onnx, --segmenter needs --classes",
        "--min-score 0.2, need --segmenter",
        "--segmenter s.onnx --classes c.txt --min-score 2, from 0 to 1",
        "--resize 5000, from 1 to 4096",
        "--threads 0, from 1 to 1024",
        "--device cuda, only on the CPU"
    })
    void saysWhatIsMissing(String options, String cause) {
        Outcome.of("extract images --features f.onnx", options).failedWith(cause);
    }
}
