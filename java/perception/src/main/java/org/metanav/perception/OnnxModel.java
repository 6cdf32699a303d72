package org.metanav.perception;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.extraction.PerceptionModels;

/**
 * A network that takes one image. Each run stays on its caller's thread, so threads never change the bits, and several
 * may run at once. The owner must not close it during a run.
 */
final class OnnxModel implements AutoCloseable {
    private static final int LONGEST_REASON = 400;

    private final Path file;
    private final OrtEnvironment environment;
    private final OrtSession session;
    private final String inputName;
    private final long[] inputShape;
    private final List<OnnxJavaType> outputTypes = new ArrayList<>();

    /** Direct buffers are freed only by a collection, so they are used again. */
    private final Queue<FloatBuffer> spareInputs = new ConcurrentLinkedQueue<>();

    private OnnxModel(Path file, OrtEnvironment environment, OrtSession session) throws OrtException, IOException {
        this.file = file;
        this.environment = environment;
        this.session = session;
        if (session.getNumInputs() != 1) {
            throw bad("must take one image, but has the inputs " + session.getInputNames());
        }
        NodeInfo input = session.getInputInfo().values().iterator().next();
        inputName = input.getName();
        if (!(input.getInfo() instanceof TensorInfo tensor) || tensor.type != OnnxJavaType.FLOAT) {
            throw bad("its input must be a float32 tensor, not " + input.getInfo());
        }
        inputShape = tensor.getShape();
        requireImageShape();
        for (NodeInfo output : session.getOutputInfo().values()) {
            if (!(output.getInfo() instanceof TensorInfo info)) {
                throw bad("its output " + BadFileException.quote(output.getName()) + " is not a tensor");
            }
            outputTypes.add(info.type);
        }
    }

    static OnnxModel open(Path file) throws IOException {
        InputFiles.require(file, Integer.MAX_VALUE);
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(1);
            options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            OrtSession session = environment.createSession(file.toString(), options);
            try {
                return new OnnxModel(file, environment, session);
            } catch (OrtException | IOException | RuntimeException e) {
                session.close();
                throw e;
            }
        } catch (OrtException e) {
            throw new BadFileException(file, "is not an ONNX model that ONNX Runtime can load: " + reason(e), e);
        }
    }

    private static OrtEnvironment environment() throws IOException {
        try {
            OrtEnvironment environment = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            environment.setTelemetry(false);
            return environment;
        } catch (OrtException | LinkageError e) {
            throw new IOException(
                    "ONNX Runtime can't start here. It needs a platform that it supports, and a java.io.tmpdir from"
                            + " which libraries may be loaded: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    private void requireImageShape() throws BadFileException {
        int rank = inputShape.length;
        boolean oneImage = rank == 3 || (rank == 4 && (inputShape[0] == 1 || inputShape[0] < 0));
        if (!oneImage || (inputShape[rank - 3] != RgbImage.CHANNELS && inputShape[rank - 3] >= 0)) {
            throw bad("its input must be one RGB image, [1, 3, height, width], not " + Arrays.toString(inputShape));
        }
        long height = inputShape[rank - 2];
        long width = inputShape[rank - 1];
        boolean free = height < 0 && width < 0;
        if (!free && (Math.min(height, width) < 1 || Math.max(height, width) > PerceptionModels.MAX_SIDE)) {
            throw bad("its input's sides must both be free, or both from 1 to " + PerceptionModels.MAX_SIDE
                    + ", but its shape is " + Arrays.toString(inputShape));
        }
    }

    /** The size of its input, unless it takes any. */
    Optional<Size> fixedSize() {
        int rank = inputShape.length;
        return inputShape[rank - 1] < 0
                ? Optional.empty()
                : Optional.of(new Size((int) inputShape[rank - 1], (int) inputShape[rank - 2]));
    }

    List<OnnxJavaType> outputTypes() {
        return outputTypes;
    }

    /** The model's file, and the one in which PyTorch's exporter may have put its weights. */
    List<Path> files() {
        Path weights = Path.of(file + ".data");
        return Files.isRegularFile(weights) ? List.of(file, weights) : List.of(file);
    }

    /** Gives copies of the first {@code outputs} outputs. */
    List<ModelOutput> run(RgbImage image, Preprocessing preprocessing, Size resized, Size cut, int outputs)
            throws BadFileException {
        int length = RgbImage.CHANNELS * cut.pixels();
        FloatBuffer buffer = spareInputs.poll();
        if (buffer == null || buffer.capacity() != length) {
            buffer = ByteBuffer.allocateDirect(Float.BYTES * length)
                    .order(ByteOrder.nativeOrder())
                    .asFloatBuffer();
        }
        preprocessing.write(image, resized, cut, buffer);
        long[] batch = {1, RgbImage.CHANNELS, cut.height(), cut.width()};
        long[] shape = Arrays.copyOfRange(batch, batch.length - inputShape.length, batch.length);
        try (OnnxTensor input = OnnxTensor.createTensor(environment, buffer, shape);
                OrtSession.Result result = session.run(Map.of(inputName, input))) {
            List<ModelOutput> copies = new ArrayList<>();
            for (Map.Entry<String, OnnxValue> output : result) {
                if (copies.size() < outputs) {
                    copies.add(new ModelOutput(file, output.getKey(), (OnnxTensor) output.getValue()));
                }
            }
            return copies;
        } catch (OrtException e) {
            throw new BadFileException(file, "failed on an input of " + cut + " pixels: " + reason(e), e);
        } finally {
            spareInputs.add(buffer);
        }
    }

    BadFileException bad(String problem) {
        return new BadFileException(file, problem);
    }

    private static String reason(OrtException failure) {
        String reason = String.valueOf(failure.getMessage()).replaceFirst("^Error code - \\w+ - message: ", "");
        return reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "..." : reason.strip();
    }

    @Override
    public void close() throws IOException {
        try {
            session.close();
        } catch (OrtException e) {
            throw new IOException(file + ": can't be closed: " + reason(e), e);
        }
    }
}
