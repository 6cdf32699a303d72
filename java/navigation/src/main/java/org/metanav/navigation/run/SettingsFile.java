package org.metanav.navigation.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.io.AtomicFile;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.online.Priors;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Income;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.words.WordVectors;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.Split;

/** A run's {@code settings.json}. Its keys are these components' names, and those of the records within. */
record SettingsFile(
        int format,
        Settings training,
        NetworkSize network,
        @JsonSetter(nulls = Nulls.SET) @Nullable String scenes,
        @JsonSetter(nulls = Nulls.SET) @Nullable String words,
        Map<RoomType, List<String>> targets,
        Map<Split, List<String>> split,
        List<String> classes,
        TaskRules rules,
        RunFolder.History history) {
    /** Covers the files of a run, and the rendering of the frames that its weights were trained on. */
    static final int FORMAT = 3;

    private static final long MAX_BYTES = 16 << 20;

    private static final int MAX_TOKENS = 1_000_000;
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .build())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .addMixIn(Inequality.class, MeasureAsText.class)
            .build();

    /** Lends its annotations to {@link Inequality}. */
    private abstract static class MeasureAsText {
        @JsonCreator
        @SuppressWarnings("unused")
        static Inequality parse(String text) {
            return Inequality.parse(text);
        }

        @JsonValue
        @Override
        public abstract String toString();
    }

    static SettingsFile read(Path file) throws IOException {
        BadFileException.requireFile(file);
        if (Files.size(file) > MAX_BYTES) {
            throw new BadFileException(
                    file, "is larger than " + (MAX_BYTES >> 20) + " MiB, so it is no run's settings");
        }
        return bind(file, upToDate(file, treeOf(file, Files.readAllBytes(file))), SettingsFile.class);
    }

    /** From text that stands in a file. */
    static SettingsFile parse(Path file, String text) throws IOException {
        return bind(file, upToDate(file, treeOf(file, text.getBytes(UTF_8))), SettingsFile.class);
    }

    /** A checkpoint's course, by the same rules. Format 1 had no budget of steps. */
    static Checkpoint.Course parseCourse(Path file, String text) throws IOException {
        JsonNode tree = treeOf(file, text.getBytes(UTF_8));
        if (tree.path("budget") instanceof ObjectNode budget) {
            budget.putIfAbsent("steps", budget.numberNode(0));
        }
        return bind(file, tree, Checkpoint.Course.class);
    }

    static String text(Object value) throws IOException {
        return JSON.writer().without(SerializationFeature.INDENT_OUTPUT).writeValueAsString(value);
    }

    static SettingsFile of(Run run, RunFolder.History history) {
        return new SettingsFile(
                FORMAT,
                run.settings(),
                run.agent().network().size(),
                Objects.toString(run.sceneFolder(), null),
                Objects.toString(run.wordFile(), null),
                new TreeMap<>(run.targets()),
                new TreeMap<>(run.split()),
                run.agent().classes().types(),
                run.rules(),
                history);
    }

    /** For a method that has no priors. */
    Run toRun(WordVectors vectors) {
        return toRun(vectors, Priors.NONE);
    }

    Run toRun(WordVectors vectors, Priors priors) {
        Agent agent = new Agent(Run.network(network, training, priors), new ClassList(classes), vectors);
        return new Run(
                training,
                agent,
                scenes == null ? null : Path.of(scenes),
                words == null ? null : Path.of(words),
                split,
                targets,
                rules);
    }

    /** Gives the tree of an earlier format the keys that it lacks. */
    private static JsonNode upToDate(Path file, JsonNode tree) throws BadFileException {
        int format = tree.path("format").asInt();
        if (format < 1 || format > FORMAT) {
            throw new BadFileException(
                    file,
                    format > FORMAT
                            ? "has format " + format + ", which needs a later metanav"
                            : "has no format number, so it is no run's settings");
        }
        if (format == 1) {
            ((ObjectNode) tree).putIfAbsent("rules", JSON.valueToTree(TaskRules.USUAL));
            if (tree.path("training") instanceof ObjectNode training) {
                training.putIfAbsent("income", JSON.valueToTree(Income.PAPER));
                training.putIfAbsent("rearrangements", training.numberNode(0));
            }
        }
        if (format <= 2 && tree.path("training") instanceof ObjectNode training) {
            training.putIfAbsent("stuck_step", training.numberNode(1));
            training.putIfAbsent("weight_decay", training.numberNode(0));
            training.putIfAbsent("averaging", training.numberNode(0));
        }
        return tree;
    }

    private static <T> T bind(Path file, JsonNode tree, Class<T> type) throws IOException {
        if (!tree.isObject()) {
            throw new BadFileException(file, "holds no JSON object where its settings should be");
        }
        try {
            return JSON.treeToValue(tree, type);
        } catch (JsonMappingException e) {
            throw new BadFileException(file, explain(e, tree), e);
        }
    }

    private static JsonNode treeOf(Path file, byte[] text) throws IOException {
        try {
            return JSON.readTree(text);
        } catch (CharConversionException e) {
            throw new BadFileException(file, "does not hold JSON text", e);
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
            String problem = e instanceof JsonMappingException
                    ? "a key is repeated, or more follows the settings"
                    : "not valid JSON: " + e.getOriginalMessage();
            throw new BadFileException(file, line + problem, e);
        }
    }

    /** Jackson's own messages speak of Java classes, and seldom name the key. */
    private static String explain(JsonMappingException failure, JsonNode tree) {
        if (failure.getCause() instanceof IllegalArgumentException cause) {
            return String.valueOf(cause.getMessage());
        }
        JsonNode value = tree;
        List<String> keys = new ArrayList<>();
        for (JsonMappingException.Reference step : failure.getPath()) {
            String name = step.getFieldName();
            value = name == null ? value.path(step.getIndex()) : value.path(name);
            keys.add(name == null ? String.valueOf(step.getIndex()) : name);
        }
        String key = BadFileException.quote(String.join(".", keys));
        if (failure instanceof UnrecognizedPropertyException) {
            return "has the unknown key " + key;
        }
        return value.isMissingNode()
                ? "has no key " + key
                : "the key " + key + " can't be "
                        + BadFileException.quote(value.isTextual() ? value.asText() : value.toString());
    }

    void write(Path file) throws IOException {
        AtomicFile.write(file, out -> JSON.writeValue(out, this));
    }
}
