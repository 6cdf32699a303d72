package org.metanav.navigation.online;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Transformer;
import org.metanav.learn.online.InnerLoss;
import org.metanav.learn.online.InteractionLoss;
import org.metanav.learn.online.LogLoss;
import org.metanav.learn.online.OnlineWalk;
import org.metanav.learn.online.RecurrentPolicy;
import org.metanav.learn.online.Schedule;
import org.metanav.learn.online.Senses;
import org.metanav.navigation.policy.Network;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.InEpisode;
import org.metanav.navigation.train.Settings;

/** A recurrent policy or a map predictor, followed in one layout by what its method adapts it with. */
public final class OnlineNetwork implements Network {
    private final NetworkSize size;
    private final Settings.Method method;
    private final int interval;
    private final Priors priors;
    private final Layout layout = new Layout();
    private final RecurrentPolicy policy;
    private final @Nullable Transformer decoder;
    private final @Nullable InteractionLoss critic;

    /** For a method that needs no priors. */
    public OnlineNetwork(NetworkSize size, Settings settings) {
        this(size, settings, Priors.NONE);
    }

    public OnlineNetwork(NetworkSize size, Settings settings, Priors priors) {
        this.priors = priors;
        method = settings.method();
        interval = settings.inEpisode().interval();
        if (!method.isOnline()) {
            throw new IllegalArgumentException(method + " has a PolicyNetwork");
        }
        this.size = size;
        policy = newPolicy();
        NetworkSize.Decoder depth = size.decoder();
        decoder = method.isLog()
                ? new Transformer(
                        layout,
                        "decoder",
                        new Transformer.Size(
                                size.features(),
                                size.hidden(),
                                depth.layers(),
                                depth.heads(),
                                depth.window(),
                                size.classes()))
                : null;
        critic = method == Settings.Method.SAVN
                ? new InteractionLoss(layout, "critic", settings.inEpisode().interval(), size.hidden(), size.actions())
                : null;
    }

    private RecurrentPolicy newPolicy() {
        return switch (method.withoutLog()) {
            case PEANUT -> new MapPredictor(layout, size);
            case TDVG -> new SiameseNetwork(layout, size);
            case GCN -> branching(1, false, new GraphBranch(layout, size, priors));
            case HOZ ->
                branching(2, false, new ObjectBranch(layout, size, false), new ZoneBranch(layout, size, priors));
            case DAT -> branching(2, true, new ObjectBranch(layout, size, true), new SightingBranch(layout, size));
            // The control of LOG and SAVN adds its gradient up in their order.
            default -> new RecurrentNetwork(layout, size, RecurrentNetwork.Design.PLAIN, false);
        };
    }

    private RecurrentPolicy branching(int layers, boolean normalises, Branch... branches) {
        return new RecurrentNetwork(
                layout, size, new RecurrentNetwork.Design(List.of(branches), layers, normalises), !method.isLog());
    }

    static OnlineNetwork of(Agent agent) {
        if (agent.network() instanceof OnlineNetwork network) {
            return network;
        }
        throw new IllegalArgumentException("this agent has no memory, and adapts between episodes: use an Evaluator");
    }

    @Override
    public NetworkSize size() {
        return size;
    }

    @Override
    public Layout layout() {
        return layout;
    }

    @Override
    public Map<String, HostTensor> priors() {
        return priors.export();
    }

    Settings.Method method() {
        return method;
    }

    RecurrentPolicy policy() {
        return policy;
    }

    <O> OnlineWalk<O> walk(Senses<O> senses, Settings settings, Parameters initial) {
        if (!initial.layout().matrices().equals(layout.matrices())) {
            throw new IllegalArgumentException("the weights are not those of the agent's network");
        }
        // Only SAVN's network has the interval in its shape.
        if (settings.method() != method
                || (critic != null && settings.inEpisode().interval() != interval)) {
            throw new IllegalArgumentException("the agent was built for " + method + " at an interval of " + interval
                    + ", and these settings are for " + settings.method() + " at "
                    + settings.inEpisode().interval());
        }
        Schedule schedule = settings.schedule();
        InnerLoss<O> loss = critic == null ? null : critic.open();
        if (decoder != null) {
            InEpisode own = settings.inEpisode();
            LogLoss.Constants constants =
                    new LogLoss.Constants(settings.discount(), own.stepCost(), own.klWeight(), own.decoderWeight());
            loss = new LogLoss<>(initial.buffer().device(), policy, decoder, senses, constants);
        }
        return new OnlineWalk<>(policy, senses, loss, schedule, initial);
    }
}
