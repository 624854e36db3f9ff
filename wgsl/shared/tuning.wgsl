// The numbers of the model that are the same for every species, each with its reason. BL is body lengths.

// Bodies closer than this many BL touch, and slide apart.
const CONTACT = 0.9;
// The share of a longer fish's extra length that counts as a line. With the berth round it, that covers nose and tail.
const SPINE = 0.8;
// The push at the closest range, as a multiple of the push at half the separation radius. Unbounded, it would fling.
const MAX_PUSH = 6.0;
// A neighbour fades from view over this much of the cosine of its bearing. A hard edge makes fish jitter.
const VIEW_FADE = 0.25;
// The summed overlap of a crush is cut to this many perception radii, so that it fits a fixed-point word.
const MAX_OVERLAP = 4.0;
// Touching fish slide apart at up to this share of their top speed: quick enough to part, too slow to look like a jump.
const SLIDE_SPEED = 0.5;

// The neighbours of a fish in a settled school, over the cube of the ratio of its two radii.
const FULL_NEIGHBOURHOOD = 8.0;
// How much a fish that rejoins matches the course of its schoolmates, against how much it makes for them.
const FALL_IN = 0.8;
// It hurries after them, or waits for them, this many times as hard again. At their own speed it would never catch up.
const CATCH_UP = 2.0;
// The most that two courses count as differing by, in cruising speeds: that of two groups that meet head on.
const HEAD_ON = 2.0;
// A calm fish with no neighbours gathers this many times as hard as one with that many, so that stragglers come back.
const LONELY = vec2f(3.0, 20.0);
// In perception radii. Mates that are nearer than the first belong to the fish's own group; the second ends its sight.
const GLANCE_FADE_IN = vec2f(2.0, 3.5);
const GLANCE_FADE_OUT = vec2f(10.0, 12.0);

// Fish stray less up and down than to the side, by this share.
const VERTICAL_WANDER = 0.3;
// The wave in the wander: its share of the strength, its length in BL and its period in drifts. A shorter wave turns
// the two ends of a shoal different ways, and in time tears it.
const SWAY = 0.08;
const SWAY_LENGTH = 400.0;
const SWAY_DRIFTS = 16.0;
// The way that the wave runs: along neither axis, which walls and channels so often follow.
const SWAY_BEARING = vec2f(0.8, 0.6);

// Each fish's depth band differs from its species' by up to this share, so that a school has no flat lid.
const BAND_VARIATION = 0.2;
// The floor lifts a band whole, until its top is this share of the depth from the surface. Then it thins, and in
// shallow water its bottom gives way too, to this share from the floor.
const BAND_TOP_SHARE = 0.3;
const BAND_BOTTOM_SHARE = 0.35;

// A fish pulls out of a dive or a climb that, this share of a look-ahead from now, would be within so many BL of the
// floor or the surface. In shallow water the margin is this share of the depth, so that the two never meet.
const FLOOR_FORESIGHT = 0.25;
const FLOOR_MARGIN = 1.5;
const FLOOR_MARGIN_SHARE = 0.45;
// A predator that eats keeps only this many BL, or its prey would be safe along either.
const EATER_MARGIN = 0.4;
// With that foresight and the presets' avoidance, this damps the pull-out about critically.
const FLOOR_STIFFNESS = 8.0;

// Half a body's height, in BL: how near a fish's centre may come to any wall.
const CLEARANCE = 0.2;
// Its spine, from nose to tail, is kept this many BL from them.
const GIRTH = 0.08;
// A wall slows a fish to no less than this share of its cruising speed, so that it keeps its heading.
const LEAST_SPEED = 0.01;
// A fish that hides or feeds still swims at this share of its cruising speed, and so keeps its heading.
const STILL = 0.08;
// In metres a second squared, for a fish that is out of the water.
const GRAVITY = 9.81;
// The least water that a fish will enter, in BL. It is stranded in less than twice the clearance.
const DRAUGHT = 0.5;
// A move that slides along a wall ends this many BL farther from it, so that rounding does not touch it again.
const SKIN = 0.02;
// The squared sine of the narrowest wedge that squeezes a fish out, about 13°. A narrower one would fling it.
const NARROWEST_WEDGE = 0.05;

// Even a fish at rest looks this many BL ahead.
const SIGHT = 2.0;
// A feeler is a cone, in BL. It starts within the clearance, so that a fish beside a wall can see along it, and widens
// to one, so that fish give walls a berth and still take gaps of two.
const FEELER_RADIUS = 0.15;
const FEELER_SPREAD = 0.85;
// Whatever its `shallows`, a fish turns from water of less than this many BL, before the backstop must act.
const LEAST_SHALLOWS = 0.6;
// To a fish in the shallows, water of less than this share of its own depth is a shore.
const SHALLOWER = 0.97;
// A floor is a wall if it rises more steeply than this share of the steepest climb.
const CLIMB = 0.5;
// Each 30° of turn takes this share off the worth of a way. So in a tank a fish follows the walls, and does not zigzag.
const TURN_COST = 0.06;
// Where a wall is square to a fish, the side of home decides. A school that all takes that side turns as one.
const HOME_LEANING = 0.02;
// A swerve is the reciprocal of this times as strong at a wall as it would be in proportion.
const NEAREST_URGENCY = 0.3;
// Within this many BL a wall pushes a fish off, at up to this many cruising speeds. Turning alone cannot hold
// against a school that presses from the side.
const BERTH = 1.0;
const STAND_OFF = 1.5;
// A swerve slows a fish by this share of its turn.
const BRAKING = 0.25;
// A fish swerves as though it swam at no less than this share of its cruising speed.
const SLOWEST_SWERVE = 0.25;
// Flight and lures act wholly along the open way once this share of the line ahead is closed.
const DRIVE_GIVES_WAY = 0.5;

// Containment grows to full strength over this share of the home radius.
const HOME_EDGE = 0.25;
// A fish that heads out is taken to be this share of a look-ahead farther on, so that it turns in time.
const HOME_FORESIGHT = 0.5;
// A fish that has turned for home keeps turning as though it were this share of the radius farther out. It then
// crosses its water, where it would otherwise glance off the edge and orbit.
const HOME_LINGER = 0.35;
// Within this many home radii a fish has only just left, so it turns back at a wall that runs out of its home. Farther
// off it has no way to tell such a wall from a breakwater, and follows it.
const JUST_LEFT = 1.6;
// It looks for a way back toward the centre of its home, and this share of the radius to either side.
const HOME_FLANK = 0.8;
// It has turned back once the cosine of its angle to that way is this, and then avoids walls like any other.
const TURNED_BACK = 0.3;
// A fish that is more startled than this is being chased, and does not turn back.
const CHASED = 0.5;
// It swings past a wall only while that is this many BL ahead. Nearer, it would touch.
const TURNING_ROOM = 1.0;

// A swerve of this share of the cruising speed in a second is a whole dodge.
const DODGE = 0.25;

// In a whole burst a fish makes for this multiple of its speed, at this rate a cycle; in a glide it slows at that one.
// They leave its mean speed as it was, and give the surge of real fish.
const BURST_SPEED = 1.72;
const BURST_RATE = 9.0;
const GLIDE_RATE = 1.12;
// A mood lasts this many bursts, as a power of two. It is long enough for a fish to change its place in the school.
const MOOD_SHIFT = 2u;
// The eddies of `meander` are about this many BL across, and turn over in this many drifts. They are a little larger
// than a shoal, so they bend and stretch it and seldom tear it.
const EDDY_SIZE = 110.0;
const EDDY_DRIFTS = 11.0;
// A school rises and sinks once in this many drifts, along a wave of this many BL. Any quicker, it would pitch steeply.
const RISE_DRIFTS = 37.0;
const RISE_LENGTH = 170.0;

// A startle grows at this rate a second, so that it crosses a school several times as fast as the fish swim. It fades
// at that one: in under two seconds.
const STARTLE_RISE = 7.0;
const STARTLE_FADE = 1.5;
// A darting fish makes for its darting speed at this rate a second.
const DART_RATE = 6.0;
// A threat is passed by the fountain's whole angle once it moves at the reciprocal of this many cruising speeds.
const FOUNTAIN_ONSET = 2.0;

// A fish's mouth is this many BL ahead of its centre.
const MOUTH = 0.45;
// A predator eats fish of under this share of its own length. They may come within that many of its BL of its spine,
// which is its true half-height: the usual berth would keep them from its mouth.
const EDIBLE = 0.5;
const EATER_GIRTH = 0.085;

// A wholly slender fish is a rod of this length, within this distance of which others touch it, in BL. A touch pushes
// by up to this many BL/s², and takes the place of this share of the slide, which in a dense school would look like
// crabbing.
const ROD_LENGTH = 0.8;
const ROD_CONTACT = 0.55;
const ROD_PUSH = 50.0;
const ROD_SLIDE = 0.7;

// A fish turns along its path this many times as sharply as it turns for home.
const PATH_TURN = 3.0;
// At the path's radius it heads this much more toward the curve than along it. The pull grows as the cube, so the
// school fills its tube. In a crush it falls to that share.
const PATH_PULL = 1.5;
const CRUSHED_PULL = 0.1;
// Its place on the path moves on while it is within so many radii and BL: farther than most frights carry it.
const PATH_REACH = vec2f(3.0, 30.0);
// That place moves by at least this share of its speed, and by at most this many pieces a step, past which one piece
// says nothing of the curve.
const PATH_CREEP = 0.3;
const LONGEST_ADVANCE = 8.0;
// A fish that has been turned back goes on again within this share of the radius, and a body length, of its place.
const RETURNED = 0.3;
// In joining a path, its whole length counts for this share of that reach, and going its way for that share. So a fish
// that is near both ends takes the start.
const JOIN_EARLY = 0.6;
const JOIN_ONWARD = 0.2;
// A late fish makes up time over what is left, or this share of a lap, but over no fewer seconds than this. Any
// quicker, the school would bunch.
const LAP_CATCH_UP = 0.25;
const LEAST_CATCH_UP = 3.0;
// The share of its speed that a schooling fish makes good along a path.
const HEADWAY = 0.95;
// An early fish still heads on at this many cruising speeds.
const SLOWEST_TIMED = 0.05;

// A fish begins to heed a current at this many cruising speeds, and holds its place from that many.
const STEMMING = vec2f(0.15, 0.8);
// It turns into a current at this many radians a second, and takes up a course's speed at that rate.
const STEM_TURN = 4.0;
const COURSE_PACE = 3.0;
// It stops gliding between these shares of its top speed, above which it could not burst to make up for it.
const NO_GLIDING = vec2f(0.4, 0.7);

// Added to a fish's seed, so that its several random draws are independent.
const DRAW_PARTING = 1u;
const DRAW_SIZE = 2u;
const DRAW_MOOD = 3u;
const DRAW_HIDING = 4u;
const DRAW_BURSTS = 1u << 16u;
