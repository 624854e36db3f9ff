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
// In perception radii. Mates that are nearer than the first belong to the fish's own group; the second ends its sight.
const GLANCE_FADE_IN = vec2f(2.0, 3.5);
const GLANCE_FADE_OUT = vec2f(10.0, 12.0);

// Fish stray less up and down than to the side, by this share.
const VERTICAL_WANDER = 0.3;
// The wave in the wander: its share of the strength, and its length in BL. Its period is 16 drifts. A shorter wave
// turns the two ends of a shoal different ways, and in time tears it.
const MEANDER = 0.08;
const MEANDER_LENGTH = 400.0;
// The way that the wave runs: along neither axis, which walls and channels so often follow.
const MEANDER_BEARING = vec2f(0.8, 0.6);

// Each fish's depth band differs from its species' by up to this share, so that a school has no flat lid.
const BAND_VARIATION = 0.2;
// In shallow water the band's top and bottom give way, to these shares of the depth from the surface and the floor.
const BAND_TOP_SHARE = 0.3;
const BAND_BOTTOM_SHARE = 0.35;

// A swerve of this share of the cruising speed in a second is a whole dodge.
const DODGE = 0.25;

// Added to a fish's seed, so that its several random draws are independent.
const DRAW_PARTING = 1u;
const DRAW_SIZE = 2u;

// A fright counts if it pushes the fish by its cruising speed in a second.
fn is_a_fright(species: Species, flight: vec3f) -> bool {
    return length(flight) > species.cruise_speed;
}
