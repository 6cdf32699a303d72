package org.metanav.cli.study;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.world.Task;

/** What the agents of one table are trained and scored on. */
public enum Setting {
    LOCAL("Table 1: the Local Model, in four bedrooms"),
    GLOBAL("Table 2: the Global Model, by room type"),
    HARD("The Global Model, with more targets and a shorter limit");

    private static final int BEDROOMS = 4;
    private static final int HARD_TARGETS = 32;
    private static final int HARD_HORIZON = 40;

    private final String title;

    Setting(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** As options of {@code train}. */
    public List<String> options(Scenes scenes) {
        return switch (this) {
            case LOCAL -> List.of("--model=local", "--room-type=bedroom");
            case GLOBAL -> List.of();
            case HARD ->
                List.of(
                        "--targets=" + String.join(",", scenes.commonest(room -> true, HARD_TARGETS)),
                        "--horizon=" + HARD_HORIZON,
                        "--score-horizon=" + HARD_HORIZON);
        };
    }

    /** Of a held-out part's tasks. */
    public List<Task> scored(List<Task> tasks) {
        Set<String> rooms = tasks.stream()
                .map(task -> task.room().name())
                .distinct()
                .limit(this == LOCAL ? BEDROOMS : Long.MAX_VALUE)
                .collect(Collectors.toSet());
        return tasks.stream().filter(task -> rooms.contains(task.room().name())).toList();
    }
}
