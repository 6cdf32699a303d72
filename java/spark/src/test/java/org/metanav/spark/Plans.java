package org.metanav.spark;

import java.io.IOException;
import java.util.List;
import org.metanav.learn.meta.Objective;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Settings;

/** Small plans on generated rooms, which any executor can make again. */
final class Plans {
    private Plans() {}

    static TrainingPlan of(Objective.Model model) throws IOException {
        Scenes scenes = new Scenes(
                null,
                List.of(RoomGenerator.generate(RoomType.BATHROOM, 1), RoomGenerator.generate(RoomType.BEDROOM, 1)));
        Settings settings = Settings.builder()
                .model(model)
                .tasks(6)
                .innerSteps(2)
                .lambda(5)
                .seed(1)
                .build();
        return TrainingPlan.on(scenes).settings(settings).build();
    }
}
