package org.metanav.navigation.room;

import static org.metanav.navigation.room.Piece.ALARM_CLOCK;
import static org.metanav.navigation.room.Piece.APPLE;
import static org.metanav.navigation.room.Piece.ARM_CHAIR;
import static org.metanav.navigation.room.Piece.BATHTUB;
import static org.metanav.navigation.room.Piece.BED;
import static org.metanav.navigation.room.Piece.BOOK;
import static org.metanav.navigation.room.Piece.BOWL;
import static org.metanav.navigation.room.Piece.BOX;
import static org.metanav.navigation.room.Piece.BREAD;
import static org.metanav.navigation.room.Piece.CABINET;
import static org.metanav.navigation.room.Piece.CANDLE;
import static org.metanav.navigation.room.Piece.CELL_PHONE;
import static org.metanav.navigation.room.Piece.CHAIR;
import static org.metanav.navigation.room.Piece.CLOTH;
import static org.metanav.navigation.room.Piece.COFFEE_MACHINE;
import static org.metanav.navigation.room.Piece.COFFEE_TABLE;
import static org.metanav.navigation.room.Piece.COUNTER_TOP;
import static org.metanav.navigation.room.Piece.CUP;
import static org.metanav.navigation.room.Piece.DESK;
import static org.metanav.navigation.room.Piece.DESK_LAMP;
import static org.metanav.navigation.room.Piece.DINING_TABLE;
import static org.metanav.navigation.room.Piece.DRESSER;
import static org.metanav.navigation.room.Piece.FLOOR_LAMP;
import static org.metanav.navigation.room.Piece.FRIDGE;
import static org.metanav.navigation.room.Piece.GARBAGE_CAN;
import static org.metanav.navigation.room.Piece.HAND_TOWEL;
import static org.metanav.navigation.room.Piece.HOUSE_PLANT;
import static org.metanav.navigation.room.Piece.KETTLE;
import static org.metanav.navigation.room.Piece.KEY_CHAIN;
import static org.metanav.navigation.room.Piece.LAPTOP;
import static org.metanav.navigation.room.Piece.LAUNDRY_HAMPER;
import static org.metanav.navigation.room.Piece.LETTUCE;
import static org.metanav.navigation.room.Piece.LIGHT_SWITCH;
import static org.metanav.navigation.room.Piece.MICROWAVE;
import static org.metanav.navigation.room.Piece.MIRROR;
import static org.metanav.navigation.room.Piece.MUG;
import static org.metanav.navigation.room.Piece.NEWSPAPER;
import static org.metanav.navigation.room.Piece.OTTOMAN;
import static org.metanav.navigation.room.Piece.PAINTING;
import static org.metanav.navigation.room.Piece.PAN;
import static org.metanav.navigation.room.Piece.PILLOW;
import static org.metanav.navigation.room.Piece.PLATE;
import static org.metanav.navigation.room.Piece.PLUNGER;
import static org.metanav.navigation.room.Piece.POT;
import static org.metanav.navigation.room.Piece.REMOTE_CONTROL;
import static org.metanav.navigation.room.Piece.SCRUB_BRUSH;
import static org.metanav.navigation.room.Piece.SHELF;
import static org.metanav.navigation.room.Piece.SHELVING_UNIT;
import static org.metanav.navigation.room.Piece.SHOWER_GLASS;
import static org.metanav.navigation.room.Piece.SIDE_TABLE;
import static org.metanav.navigation.room.Piece.SINK;
import static org.metanav.navigation.room.Piece.SOAP_BOTTLE;
import static org.metanav.navigation.room.Piece.SOFA;
import static org.metanav.navigation.room.Piece.SPRAY_BOTTLE;
import static org.metanav.navigation.room.Piece.STATUE;
import static org.metanav.navigation.room.Piece.STOOL;
import static org.metanav.navigation.room.Piece.STOVE_BURNER;
import static org.metanav.navigation.room.Piece.TEDDY_BEAR;
import static org.metanav.navigation.room.Piece.TELEVISION;
import static org.metanav.navigation.room.Piece.TISSUE_BOX;
import static org.metanav.navigation.room.Piece.TOASTER;
import static org.metanav.navigation.room.Piece.TOILET;
import static org.metanav.navigation.room.Piece.TOILET_PAPER;
import static org.metanav.navigation.room.Piece.TOMATO;
import static org.metanav.navigation.room.Piece.TOWEL;
import static org.metanav.navigation.room.Piece.TV_STAND;
import static org.metanav.navigation.room.Piece.VASE;
import static org.metanav.navigation.room.Piece.WINDOW;

import java.util.List;

/** What each type of room is furnished with. Large pieces come first, while there is space for them. */
final class Recipes {
    private Recipes() {}

    static void furnish(RoomType type, Furnisher room) {
        switch (type) {
            case KITCHEN -> kitchen(room);
            case LIVING_ROOM -> livingRoom(room);
            case BEDROOM -> bedroom(room);
            case BATHROOM -> bathroom(room);
            case BUILDING -> throw new IllegalArgumentException("a building has no recipe");
        }
        room.byWall(GARBAGE_CAN, LIGHT_SWITCH);
    }

    private static void kitchen(Furnisher room) {
        room.byWall(CABINET, CABINET);
        for (int left = room.count(3, 6); left > 0; left--) {
            room.beside(CABINET, CABINET);
        }
        if (room.chance(0.6)) {
            room.beside(CABINET, FRIDGE);
        } else {
            room.byWall(FRIDGE);
        }
        if (room.chance(0.35)) {
            room.inFrontOf(CABINET, 0, CABINET); // a peninsula
        }
        if (room.chance(0.5)) {
            room.inOpen(CABINET); // an island
        }
        room.cover(CABINET, COUNTER_TOP);
        if (room.chance(0.55)) {
            diningSet(room);
        }
        room.byWall(room.some(0.35, STOOL, SHELVING_UNIT, HOUSE_PLANT, SIDE_TABLE));
        room.on(List.of(COUNTER_TOP), SINK, STOVE_BURNER, MICROWAVE, TOASTER, COFFEE_MACHINE);
        room.byWall(room.some(0.7, WINDOW, SHELF, SHELF));
        room.on(List.of(COUNTER_TOP, STOVE_BURNER), room.some(0.8, POT, PAN, KETTLE));
        room.on(
                List.of(COUNTER_TOP, DINING_TABLE, SIDE_TABLE, SHELF),
                room.some(0.8, APPLE, BOWL, BREAD, CUP, LETTUCE, MUG, PLATE, SOAP_BOTTLE, TOMATO));
    }

    private static void livingRoom(Furnisher room) {
        if (room.chance(0.4)) {
            room.inOpen(SOFA);
        } else {
            room.byWall(SOFA);
        }
        room.facing(SOFA, TV_STAND);
        room.on(List.of(TV_STAND), TELEVISION);
        if (room.chance(0.8)) {
            room.inFrontOf(SOFA, 0.45, COFFEE_TABLE);
        }
        room.beside(SOFA, SIDE_TABLE);
        if (room.chance(0.5)) {
            diningSet(room);
        }
        for (Piece seat : room.some(0.45, ARM_CHAIR, ARM_CHAIR, OTTOMAN)) {
            room.inOpen(seat);
        }
        room.byWall(FLOOR_LAMP, ARM_CHAIR, HOUSE_PLANT);
        room.byWall(room.some(0.5, DRESSER, SHELVING_UNIT, DESK, SIDE_TABLE, SIDE_TABLE, HOUSE_PLANT, BOX));
        room.byWall(room.some(0.7, WINDOW, WINDOW, PAINTING, PAINTING, SHELF));
        List<Piece> tables = List.of(COFFEE_TABLE, SIDE_TABLE, DINING_TABLE, DESK, DRESSER);
        room.on(tables, LAPTOP);
        room.on(tables, room.some(0.6, DESK_LAMP, NEWSPAPER, REMOTE_CONTROL, KEY_CHAIN, TISSUE_BOX, BOOK, PLATE));
        room.on(List.of(SHELF, DRESSER, SIDE_TABLE, TV_STAND), room.some(0.7, STATUE, VASE, CANDLE));
        room.on(List.of(SOFA, ARM_CHAIR), PILLOW);
    }

    private static void bedroom(Furnisher room) {
        room.byWall(BED);
        for (int left = room.count(1, 2); left > 0; left--) {
            room.beside(BED, SIDE_TABLE);
        }
        room.byWall(room.some(0.8, DESK));
        room.inFrontOf(DESK, 0.05, CHAIR);
        room.byWall(room.some(0.5, DRESSER, SHELVING_UNIT));
        room.byWall(room.some(0.3, ARM_CHAIR, LAUNDRY_HAMPER, HOUSE_PLANT, BOX, SIDE_TABLE));
        if (room.chance(0.25)) {
            room.inOpen(OTTOMAN);
        }
        List<Piece> tables = List.of(SIDE_TABLE, DESK, DRESSER);
        room.on(tables, DESK_LAMP, ALARM_CLOCK);
        room.on(List.of(SIDE_TABLE, DESK, DRESSER, BED), BOOK, LAPTOP, CELL_PHONE);
        room.on(List.of(BED), PILLOW);
        room.on(List.of(BED), room.some(0.4, PILLOW, TEDDY_BEAR, CLOTH));
        room.byWall(WINDOW, MIRROR);
        room.byWall(room.some(0.5, PAINTING, SHELF, SHELF));
        room.on(List.of(SIDE_TABLE, DESK, DRESSER, SHELF), room.some(0.5, MUG, BOWL, KEY_CHAIN, STATUE, TISSUE_BOX));
    }

    private static void bathroom(Furnisher room) {
        room.byWall(room.some(0.7, BATHTUB, SHOWER_GLASS));
        room.byWall(CABINET, TOILET);
        if (room.chance(0.4)) {
            room.beside(CABINET, CABINET);
        }
        room.cover(CABINET, COUNTER_TOP);
        room.on(List.of(COUNTER_TOP), SINK);
        room.beside(TOILET, TOILET_PAPER);
        room.beside(TOILET, SCRUB_BRUSH);
        room.byWall(TOWEL, HAND_TOWEL, MIRROR, PLUNGER);
        room.byWall(room.some(0.25, SIDE_TABLE, LAUNDRY_HAMPER, SHELF));
        room.byWall(room.some(0.6, WINDOW));
        room.on(
                List.of(COUNTER_TOP, SIDE_TABLE, SHELF, BATHTUB),
                room.some(0.8, SOAP_BOTTLE, SPRAY_BOTTLE, CANDLE, CLOTH, TISSUE_BOX));
    }

    private static void diningSet(Furnisher room) {
        if (room.chance(0.7)) {
            room.inOpen(DINING_TABLE);
        } else {
            room.byWall(DINING_TABLE);
        }
        room.inFrontOf(DINING_TABLE, 0.02, CHAIR);
        for (int left = room.count(0, 2); left > 0; left--) {
            room.beside(DINING_TABLE, CHAIR);
        }
    }
}
