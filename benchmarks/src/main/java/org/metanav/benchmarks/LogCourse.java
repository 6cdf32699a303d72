package org.metanav.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.layer.Parameters;
import org.metanav.navigation.train.EpisodePlan;
import org.metanav.navigation.train.Optimisation;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.TaskSampler;
import org.metanav.navigation.world.Seeds;

/** LOG's episodes on a course. At either size they have the paper's batch and schedule, and Adam's rate is 0. */
final class LogCourse {
    static final int AGENTS = 16;
    static final int HORIZON = 100;

    /** A peer starts over after this many. */
    private static final int EXPORTED_ITERATIONS = 64;

    final Course course;
    private final TaskSampler sampler;

    LogCourse(String network) throws IOException {
        Settings settings = Settings.builder()
                .method(Settings.Method.LOG)
                .network(Course.preset(network))
                .tasks(AGENTS)
                .episodes(1)
                .horizon(HORIZON)
                .interval(6)
                .lookBack(16)
                .innerSteps(2)
                .innerRate(5e-5)
                .outerRate(0)
                .build();
        course = Course.of(network, settings);
        sampler = new TaskSampler(course.tasks(), settings);
    }

    EpisodePlan plan(long iteration) {
        return Optimisation.Draw.of(sampler, course.settings(), iteration).episodes();
    }

    /** The weights, the rooms, and the tasks, starts and random draws of the first iterations. */
    void writeInputs(Path file, Parameters weights) throws IOException {
        int[] tasks = new int[EXPORTED_ITERATIONS * AGENTS];
        int[] starts = new int[tasks.length];
        float[] draws = new float[tasks.length * HORIZON];
        for (int iteration = 0; iteration < EXPORTED_ITERATIONS; iteration++) {
            EpisodePlan plan = plan(iteration);
            for (int agent = 0; agent < AGENTS; agent++) {
                int episode = iteration * AGENTS + agent;
                tasks[episode] = course.tasks().indexOf(plan.taskOf(agent));
                starts[episode] = plan.startOf(agent);
                for (int time = 0; time < HORIZON; time++) {
                    draws[episode * HORIZON + time] = (float) Seeds.uniform(plan.actionSeedOf(agent), time);
                }
            }
        }
        Map<String, HostTensor> tensors = new LinkedHashMap<>(weights.export());
        tensors.putAll(course.tables(weights.buffer().device().threads()));
        tensors.put("tasks.word", course.wordsOf(course.tasks()));
        tensors.put("tasks.target", course.ofEachTask(task -> course.agent().classOf(task.target())));
        tensors.put("plan.task", HostTensor.of(tasks, EXPORTED_ITERATIONS, AGENTS));
        tensors.put("plan.start", HostTensor.of(starts, EXPORTED_ITERATIONS, AGENTS));
        tensors.put("plan.draw", HostTensor.of(draws, EXPORTED_ITERATIONS, AGENTS, HORIZON));
        Safetensors.write(file, tensors, course.metadata());
    }
}
