// The names in `src/world/species.rs`, for the types. `scripts/check-three` holds them to the library's.

/** The kinds of fish that a school can start from. */
export const PRESETS = ["shoal", "bait_ball", "koi", "cruiser", "herring", "shark"] as const;
export type Preset = (typeof PRESETS)[number];

/** The numbers of a species. `docs/tuning.md` gives the unit and the range of each. */
// prettier-ignore
export const SPECIES_KEYS = [
  "body_length", "size_variation", "slenderness", "glow", "min_speed", "cruise_speed", "max_speed", "speed_variation",
  "pace", "max_acceleration", "turn_rate", "max_pitch", "burst", "burst_period", "mood", "veer", "wander",
  "wander_period", "meander", "perception_radius", "separation_radius", "field_of_view", "separation", "alignment",
  "heading_match", "cohesion", "gathering", "containment", "tether", "spin", "elbow_room", "depth_min", "depth_max",
  "depth_pull", "rise", "shallows", "look_ahead", "avoidance", "rheotaxis", "fear", "wariness", "dart", "contagion",
  "fountain", "hiding", "appetite", "feeding", "menace", "hunt", "bite", "rest",
] as const;
export type SpeciesKey = (typeof SPECIES_KEYS)[number];
