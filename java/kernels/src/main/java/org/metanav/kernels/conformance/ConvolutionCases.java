package org.metanav.kernels.conformance;

import static org.metanav.kernels.LinearKernels.TAPS;

import java.util.Arrays;
import java.util.List;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.LinearKernels.ConvolutionForm;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Type;

/** Convolutions and their transposes, of images and of class maps. */
final class ConvolutionCases {
    /** The side, the channels in and out, and then each task's images. */
    private static final int[][] SIZES = {
        {3, 1, 1, 1},
        {10, 5, 3, 2, 0, 7},
        {8, 4, 4, 1, 1},
        {6, 16, 16, 53, 3},
        {4, 67, 70, 9, 2},
        {5, 32, 64, 3, 1, 0, 2, 4, 1, 2},
        {10, 200, 19, 6},
        {8, 17, 19, 26, 0, 1},
        {4, 18, 33, 101},
        {7, 3, 2, 67, 0, 17},
        {4, 5, 4, 35},
        {5, 11, 9, 50},
        {5, 8, 12, 9, 0, 30},
        {3, 256, 9, 40}
    };

    private ConvolutionCases() {}

    static void addTo(List<Conformance> cases) {
        for (int[] size : SIZES) {
            for (ConvolutionForm form : ConvolutionForm.values()) {
                for (boolean oneHot : form == ConvolutionForm.INPUT_GRADIENT ? List.of(false) : List.of(false, true)) {
                    for (boolean shared :
                            form == ConvolutionForm.WEIGHT_GRADIENT ? List.of(false) : List.of(false, true)) {
                        Epilogue epilogue = Epilogue.number(cases.size());
                        String name = "convolve " + form + (oneHot ? " one-hot" : "") + (shared ? " shared " : " ")
                                + Arrays.toString(size) + " " + epilogue;
                        cases.add(new Conformance(
                                name,
                                size[0] == 5 || size[1] == 5,
                                bench -> check(bench, form, oneHot, shared, size, epilogue)));
                    }
                }
            }
        }
    }

    private static void check(
            Bench bench, ConvolutionForm form, boolean oneHot, boolean shared, int[] size, Epilogue epilogue) {
        int side = size[0];
        int in = size[1];
        int channels = size[2];
        Rows rows = bench.ragged(Arrays.copyOfRange(size, 3, size.length));
        Mirror x = oneHot
                ? bench.of(Type.BYTE, rows, side * side, i -> bench.random.nextInt(in))
                : bench.floats(rows, side * side * in);
        Mirror w = bench.floats(shared ? Rows.shared(TAPS * in) : Rows.each(rows.tasks(), TAPS * in), channels);
        Mirror y = bench.floats(rows, (side - 2) * (side - 2) * channels);
        Mirror out = switch (form) {
            case FORWARD -> y;
            case INPUT_GRADIENT -> x;
            case WEIGHT_GRADIENT -> w;
        };

        double[] sums = new double[out.values.length];
        y.forEach((task, image, col) -> {
            int yAt = y.position(task, image, col);
            for (int tap = 0; tap < TAPS; tap++) {
                int pixel = (col / channels / (side - 2) + tap / 3) * side + col / channels % (side - 2) + tap % 3;
                for (int i = 0; i < (oneHot ? 1 : in); i++) {
                    int xAt = x.position(task, image, oneHot ? pixel : pixel * in + i);
                    int wAt = w.position(task, tap * in + (oneHot ? (int) x.values[xAt] : i), col % channels);
                    double input = oneHot ? 1 : x.values[xAt];
                    switch (form) {
                        case FORWARD -> sums[yAt] += input * w.values[wAt];
                        case INPUT_GRADIENT -> sums[xAt] += y.values[yAt] * w.values[wAt];
                        case WEIGHT_GRADIENT -> sums[wAt] += input * y.values[yAt];
                    }
                }
            }
        });
        epilogue.check(
                bench,
                out,
                out == y ? channels : 0,
                sums,
                output -> LinearKernels.convolve(
                        form, side, (out == x ? y : x).tensor, (out == w ? y : w).tensor, output));
    }
}
