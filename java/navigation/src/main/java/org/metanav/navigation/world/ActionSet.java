package org.metanav.navigation.world;

import org.metanav.navigation.room.RecordedScene;

/**
 * What an agent can do. Both sets start with {@link RoomGraph#FORWARD}, {@link RoomGraph#LEFT} and
 * {@link RoomGraph#RIGHT}. Heading 0 faces +z, and headings run clockwise, so that a quarter turn faces +x.
 */
public enum ActionSet {
    /** Forward, and turns of 30 degrees. An episode ends on arrival. */
    DEFAULT(3, 12, 1),
    /** Forward, turns of 45 degrees, look up, look down, and Done, which ends an episode wherever it is said. */
    ITHOR(6, 8, 2);

    public static final int LOOK_UP = 3;
    public static final int LOOK_DOWN = 4;
    /** How much higher each tilt looks than the one before. Episodes start at tilt 0. */
    public static final int TILT_DEGREES = 30;

    private final int actions;
    private final int headings;
    private final int tilts;

    ActionSet(int actions, int headings, int tilts) {
        this.actions = actions;
        this.headings = headings;
        this.tilts = tilts;
    }

    /** The set that a scene was recorded for. */
    public static ActionSet of(RecordedScene scene) {
        return scene.graph().headings() == ITHOR.headings ? ITHOR : DEFAULT;
    }

    public int actions() {
        return actions;
    }

    public int headings() {
        return headings;
    }

    public int tilts() {
        return tilts;
    }

    /** The number of the Done action, or -1 if there is none. */
    public int done() {
        return hasDone() ? actions - 1 : -1;
    }

    public boolean hasDone() {
        return this == ITHOR;
    }

    /** Clockwise from +z. */
    public double degrees(int heading) {
        return 360.0 / headings * heading;
    }

    /** The x of the grid neighbour, of 8, nearest to a heading. */
    public int stepX(int heading) {
        return heading == 0 || 2 * heading == headings ? 0 : 2 * heading < headings ? 1 : -1;
    }

    /** The z of the grid neighbour, of 8, nearest to a heading. */
    public int stepZ(int heading) {
        int turned = heading + headings / 4;
        return stepX(turned < headings ? turned : turned - headings);
    }
}
