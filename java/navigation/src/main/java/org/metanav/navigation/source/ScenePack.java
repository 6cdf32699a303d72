package org.metanav.navigation.source;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.world.Split;

/** Scenes of any source, their split and their fixed episodes, as one safetensors file. */
public record ScenePack(Found found, Map<String, Split> parts) {
    static final int FORMAT = 1;
    private static final String FORMAT_KEY = "metanav.scenes";
    private static final String SOURCE_KEY = "source";
    private static final int POSE = 4;

    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .build();

    private record Source(String kind, int scenes, List<String> leftOut) {}

    /** All of a scene that is not numbers. {@code episodes} holds each fixed episode's target. */
    record Entry(
            String name,
            RoomType type,
            int number,
            Split split,
            List<String> objects,
            List<String> classes,
            List<String> episodes) {}

    /** Reads one scene's frames at a time. */
    public void write(Path file) throws IOException {
        Map<String, List<FixedEpisode>> episodes =
                found.episodes().stream().collect(Collectors.groupingBy(FixedEpisode::scene));
        Map<String, HostTensor> tensors = new HashMap<>();
        Map<String, String> metadata = new HashMap<>();
        metadata.put(FORMAT_KEY, String.valueOf(FORMAT));
        metadata.put(
                SOURCE_KEY,
                JSON.writeValueAsString(new Source(found.kind(), found.scenes().size(), found.leftOut())));
        for (int i = 0; i < found.scenes().size(); i++) {
            Scene scene = found.scenes().get(i);
            List<FixedEpisode> own = episodes.getOrDefault(scene.name(), List.of());
            double[] poses = own.stream()
                    .flatMapToDouble(
                            episode -> DoubleStream.of(episode.x(), episode.z(), episode.degrees(), episode.tilt()))
                    .toArray();
            String prefix = i + ".";
            tensors.put(prefix + "episodes", HostTensor.of(poses, own.size(), POSE));
            PackedScene.tensorsOf(scene).forEach((name, tensor) -> tensors.put(prefix + name, tensor));
            Entry entry = new Entry(
                    scene.name(),
                    scene.type(),
                    scene.number(),
                    parts.getOrDefault(scene.name(), Split.UNUSED),
                    scene instanceof Room room
                            ? room.objects().stream().map(Furnishing::type).toList()
                            : scene.objectTypes(),
                    scene instanceof RecordedScene recorded ? recorded.frames().classes() : List.of(),
                    own.stream().map(FixedEpisode::target).toList());
            metadata.put(String.valueOf(i), JSON.writeValueAsString(entry));
        }
        Safetensors.write(file, tensors, metadata);
    }

    /** Reads all but the recorded frames. For those the file stays open, until its scenes are no longer in use. */
    public static ScenePack read(Path path) throws IOException {
        SafetensorsFile file = Safetensors.open(path);
        boolean needed = false;
        try {
            ScenePack pack = read(file);
            needed = pack.found.scenes().stream().anyMatch(RecordedScene.class::isInstance);
            return pack;
        } catch (IllegalArgumentException e) {
            throw new BadFileException(path, String.valueOf(e.getMessage()), e);
        } finally {
            if (!needed) {
                file.close();
            }
        }
    }

    private static ScenePack read(SafetensorsFile file) throws IOException {
        String format = file.metadata().get(FORMAT_KEY);
        if (!String.valueOf(FORMAT).equals(format)) {
            throw new BadFileException(
                    file.path(),
                    format == null
                            ? "is no scene pack; metanav import writes one"
                            : "is a scene pack of format " + BadFileException.quote(format)
                                    + ", which needs a later metanav");
        }
        Source source = parse(file, SOURCE_KEY, Source.class);
        List<Scene> scenes = new ArrayList<>();
        List<FixedEpisode> episodes = new ArrayList<>();
        Map<String, Split> parts = new HashMap<>();
        for (int i = 0; i < source.scenes; i++) {
            Entry entry = parse(file, String.valueOf(i), Entry.class);
            PackedScene packed = new PackedScene(file, i + ".", entry);
            scenes.add(packed.scene());
            parts.put(entry.name, entry.split);
            double[] poses = file.doubles(packed.shaped("episodes", entry.episodes.size(), POSE));
            for (int at = 0; at < poses.length; at += POSE) {
                episodes.add(new FixedEpisode(
                        entry.name, entry.episodes.get(at / POSE), poses[at], poses[at + 1], poses[at + 2], (int)
                                poses[at + 3]));
            }
        }
        return new ScenePack(new Found(source.kind, scenes, episodes, source.leftOut), parts);
    }

    private static <T> T parse(SafetensorsFile file, String key, Class<T> type) throws BadFileException {
        try {
            T value = JSON.readValue(file.metadata().getOrDefault(key, "null"), type);
            if (value == null) {
                throw new BadFileException(file.path(), "has no metadata '" + key + "'");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new BadFileException(
                    file.path(), "its metadata '" + key + "' is damaged: " + e.getOriginalMessage(), e);
        }
    }
}
