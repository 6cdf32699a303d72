package org.metanav.perception;

import java.io.IOException;
import org.metanav.navigation.extraction.Extractor;
import org.metanav.navigation.extraction.PerceptionModels;

/** Runs a {@link Perception} over folders of images. */
public final class OnnxExtractor implements Extractor {
    @Override
    public Result extract(PerceptionModels models, Job job, Listener listener) throws IOException {
        try (Perception perception = Perception.open(models)) {
            return new Extraction(perception, job, listener).run();
        }
    }
}
