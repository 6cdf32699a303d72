package org.metanav.perception;

import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.policy.NetworkSize;

/** An image classifier's trunk, fed as torchvision feeds ResNet-50. A grid of features is averaged. */
final class FeatureNetwork {
    private static final int USUAL_CUT = 224;
    private static final int USUAL_RESIZE = 256;

    private final OnnxModel model;
    private final Size cut;
    private final int resize;
    private final int count;

    FeatureNetwork(OnnxModel model, int resize) throws BadFileException {
        this.model = model;
        cut = model.fixedSize().orElse(new Size(USUAL_CUT, USUAL_CUT));
        int side = Math.max(cut.width(), cut.height());
        this.resize = resize == 0 ? side * USUAL_RESIZE / USUAL_CUT : resize;
        if (this.resize < side) {
            throw model.bad("takes " + cut + " pixels, which can't be cut from an image resized to " + resize);
        }
        if (model.outputTypes().size() != 1) {
            throw model.bad("has " + model.outputTypes().size() + " outputs, and a feature network must have one");
        }
        count = features(new RgbImage(1, 1, new byte[RgbImage.CHANNELS])).length;
    }

    int count() {
        return count;
    }

    /** The settings that shape its results. */
    String settings() {
        return "resize " + resize;
    }

    float[] of(RgbImage image) throws BadFileException {
        float[] features = features(image);
        if (features.length != count) {
            throw model.bad("gave " + count + " features for one image, and " + features.length + " for another");
        }
        return features;
    }

    private float[] features(RgbImage image) throws BadFileException {
        ModelOutput output = model.run(image, Preprocessing.IMAGENET, image.withShorterSide(resize), cut, 1)
                .get(0);
        long[] shape = output.shape;
        boolean grid = shape.length == 4 && shape[2] < cut.height() && shape[3] < cut.width();
        if (output.whole || output.values.length == 0 || !(grid || shape.length == 2) || shape[0] != 1) {
            throw model.bad("its output " + output + " must be floats, [1, features] or [1, features, rows, columns]"
                    + " on a grid coarser than the image");
        }
        if (shape[1] > NetworkSize.MAX_WIDTH) {
            throw model.bad("gives " + shape[1] + " features, and the limit is " + NetworkSize.MAX_WIDTH);
        }
        float[] features = new float[(int) shape[1]];
        int cells = output.values.length / features.length;
        for (int feature = 0; feature < features.length; feature++) {
            double sum = 0;
            for (int cell = 0; cell < cells; cell++) {
                sum += output.values[feature * cells + cell];
            }
            features[feature] = (float) (sum / cells);
        }
        return features;
    }
}
