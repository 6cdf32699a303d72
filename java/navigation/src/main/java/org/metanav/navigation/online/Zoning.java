package org.metanav.navigation.online;

import static org.metanav.navigation.online.ZoneGraph.ZONES;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Seeds;

/** Finds the zones of one type of room: it clusters each room's views, matches the clusters across rooms, and averages. */
final class Zoning {
    private static final double NEAR_METRES = 0.5;
    private static final int MOST_ROUNDS = 20;

    /** For each type of object, the share of a zone's views that show it. */
    static final class Centre {
        final float[] shares;
        private final double squares;

        Centre(float[] shares) {
            this.shares = shares;
            squares = dot(shares, shares);
        }

        /** The squared distance to the row of 0 and 1 that marks these types. */
        double distance(int[] view) {
            double distance = squares + view.length;
            for (int type : view) {
                distance -= 2 * shares[type];
            }
            return Math.max(0, distance);
        }
    }

    private final int types;
    private final float[][] nodes;
    private final float[][] edges = new float[ZONES][ZONES];
    private int rooms;

    Zoning(int types) {
        this.types = types;
        nodes = new float[ZONES][types];
    }

    /** Takes a room, with the types that each of its frames shows. */
    void add(RoomGraph room, int[][] views) {
        Centre[] centres = seeds(views);
        int[] zoneOf = new int[0];
        for (int round = 0; round < MOST_ROUNDS; round++) {
            int[] nearest = Arrays.stream(views)
                    .mapToInt(view -> least(distances(centres, view)))
                    .toArray();
            if (Arrays.equals(nearest, zoneOf)) {
                break;
            }
            zoneOf = nearest;
            moveToMeans(centres, views, zoneOf);
        }
        double[][] near = nearShares(room, zoneOf);
        int[] own = matching(
                nodes, Arrays.stream(centres).map(centre -> centre.shares).toArray(float[][]::new));
        rooms++;
        for (int zone = 0; zone < ZONES; zone++) {
            for (int type = 0; type < types; type++) {
                nodes[zone][type] += (centres[own[zone]].shares[type] - nodes[zone][type]) / rooms;
            }
            for (int other = 0; other < ZONES; other++) {
                edges[zone][other] += (float) (near[own[zone]][own[other]] - edges[zone][other]) / rooms;
            }
        }
    }

    float[][] nodes() {
        return nodes;
    }

    float[][] edges() {
        return edges;
    }

    /** As k-means++ draws them. */
    private Centre[] seeds(int[][] views) {
        Centre[] centres = new Centre[ZONES];
        double[] weights = new double[views.length];
        Arrays.fill(weights, types);
        for (int zone = 0; zone < ZONES; zone++) {
            double left = Seeds.uniform(0, zone) * Arrays.stream(weights).sum();
            int drawn = 0;
            while (drawn + 1 < views.length && left >= weights[drawn]) {
                left -= weights[drawn++];
            }
            float[] shares = new float[types];
            Arrays.stream(views[drawn]).forEach(type -> shares[type] = 1);
            Centre centre = new Centre(shares);
            centres[zone] = centre;
            Arrays.setAll(weights, view -> Math.min(weights[view], centre.distance(views[view])));
        }
        return centres;
    }

    /** A zone without views stays where it is. */
    private void moveToMeans(Centre[] centres, int[][] views, int[] zoneOf) {
        int[][] shown = new int[ZONES][types];
        int[] sizes = new int[ZONES];
        for (int view = 0; view < views.length; view++) {
            sizes[zoneOf[view]]++;
            for (int type : views[view]) {
                shown[zoneOf[view]][type]++;
            }
        }
        for (int zone = 0; zone < ZONES; zone++) {
            if (sizes[zone] > 0) {
                float[] shares = new float[types];
                for (int type = 0; type < types; type++) {
                    shares[type] = (float) shown[zone][type] / sizes[zone];
                }
                centres[zone] = new Centre(shares);
            }
        }
    }

    /** For two zones, the share of their pairs of views that lie near each other. */
    private static double[][] nearShares(RoomGraph room, int[] zoneOf) {
        Scene scene = room.room();
        int[][] views = new int[scene.viewpoints()][ZONES];
        double[] sizes = new double[ZONES];
        for (int frame = 0; frame < zoneOf.length; frame++) {
            views[room.viewpoint(frame)][zoneOf[frame]]++;
            sizes[zoneOf[frame]]++;
        }
        Map<List<Long>, List<Integer>> squares = IntStream.range(0, views.length)
                .boxed()
                .collect(Collectors.groupingBy(place -> square(scene, place, 0, 0)));
        double[][] shares = new double[ZONES][ZONES];
        for (int place = 0; place < views.length; place++) {
            long[] near = new long[ZONES];
            for (int around = 0; around < 9; around++) {
                for (int other :
                        squares.getOrDefault(square(scene, place, around / 3 - 1, around % 3 - 1), List.of())) {
                    if (StrictMath.hypot(scene.x(place) - scene.x(other), scene.z(place) - scene.z(other))
                            <= NEAR_METRES) {
                        Arrays.setAll(near, zone -> near[zone] + views[other][zone]);
                    }
                }
            }
            for (int pair = 0; pair < ZONES * ZONES; pair++) {
                int from = pair / ZONES;
                int to = pair % ZONES;
                shares[from][to] += views[place][from] * near[to] / Math.max(1, sizes[from] * sizes[to]);
            }
        }
        return shares;
    }

    private static List<Long> square(Scene scene, int place, int right, int ahead) {
        return List.of(
                (long) Math.floor(scene.x(place) / NEAR_METRES) + right,
                (long) Math.floor(scene.z(place) / NEAR_METRES) + ahead);
    }

    /** For each known zone, a different one of the others, with the least sum of squared distances. */
    static int[] matching(float[][] known, float[][] others) {
        // The first n known zones, matched with a set of n others: the greatest overlap, and the last one's partner.
        double[] best = new double[1 << ZONES];
        int[] partner = new int[best.length];
        for (int set = 1; set < best.length; set++) {
            best[set] = Double.NEGATIVE_INFINITY;
            for (int rest = set; rest != 0; rest &= rest - 1) {
                int other = Integer.numberOfTrailingZeros(rest);
                double overlap = best[set ^ (1 << other)] + dot(known[Integer.bitCount(set) - 1], others[other]);
                if (overlap > best[set]) {
                    best[set] = overlap;
                    partner[set] = other;
                }
            }
        }
        int[] matched = new int[ZONES];
        for (int set = best.length - 1; set != 0; set ^= 1 << partner[set]) {
            matched[Integer.bitCount(set) - 1] = partner[set];
        }
        return matched;
    }

    private static double dot(float[] left, float[] right) {
        double sum = 0;
        for (int i = 0; i < left.length; i++) {
            sum += (double) left[i] * right[i];
        }
        return sum;
    }

    static double[] distances(Centre[] centres, int[] view) {
        double[] distances = new double[centres.length];
        Arrays.setAll(distances, zone -> centres[zone].distance(view));
        return distances;
    }

    /** The position of the first of the least values. */
    static int least(double[] values) {
        int least = 0;
        for (int i = 1; i < values.length; i++) {
            least = values[i] < values[least] ? i : least;
        }
        return least;
    }
}
