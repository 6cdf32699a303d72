import java.io.IOException;
import org.metanav.kernels.Device;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Trainer;

/** Trains as the README does, for two iterations. */
public final class Train {
    public static void main(String[] arguments) throws IOException {
        TrainingPlan plan = TrainingPlan.on(Scenes.generated()).build();
        try (Device device = Device.best();
                Trainer trainer = plan.trainer(device)) {
            trainer.train(2, progress -> System.out.println(progress.srAfter()));
        }
    }
}
