//! Which files of `wgsl/` make each module, and the WGSL that is written from the species' table.
//!
//! Each file names those that it uses, and a test holds these lists to that. `docs/architecture.md` says why no tool
//! follows the names in their place.

use crate::world::species::Storage;
use crate::{Parameter, Species};

/// A module, as the path and the text of each file.
#[derive(Clone, Copy)]
pub struct Wgsl {
    pub name: &'static str,
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! text {
    ($($file:literal),*) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $file, ".wgsl"))),*)
    };
}

macro_rules! modules {
    (with $basics:tt: $($name:ident: $files:tt,)*) => { $(modules!($name $basics $files);)* };
    ($name:ident [$($basic:literal),*] [$($file:literal),*]) => {
        pub const $name: Wgsl =
            Wgsl { name: stringify!($name), files: &[$(($basic, text!($basic)),)* $(($file, text!($file))),*] };
    };
}

modules! {
    with ["shared/maths", "shared/fish", "shared/school", "shared/tuning"]:
    WISH: ["shared/frame", "shared/timing", "grid/partners", "water/items", "collision/bvh", "collision/placements",
        "schedule/stride", "schedule/wish"],
    GATHER: ["shared/frame", "grid/partner_walk", "grid/partners", "schedule/company", "schedule/gather"],
    DECIDE: ["shared/frame", "shared/timing", "grid/partners", "schedule/company", "schedule/stride",
        "schedule/decide"],
    SETTLE: ["shared/frame", "shared/grid", "grid/blocks", "grid/slots", "water/maps", "water/swimmer", "water/terrain",
        "collision/bvh", "schedule/stride", "schedule/settle"],
    BIN: ["shared/frame", "shared/grid", "grid/blocks", "grid/partners", "grid/raise", "grid/slots", "grid/bin"],
    SCAN: ["shared/frame", "shared/workgroup_scan", "grid/blocks", "grid/scan"],
    SORT: ["shared/frame", "shared/grid", "grid/blocks", "grid/slots", "sense/reactions", "grid/sort"],
    REFIT: ["shared/frame", "grid/partners", "grid/raise", "grid/refit"],
    PAIR: ["shared/frame", "grid/partner_walk", "grid/partners", "grid/pair"],
    LINK: ["shared/frame", "shared/grid", "grid/blocks", "grid/partners", "grid/predators", "grid/slots", "grid/link"],
    SENSE: ["shared/frame", "shared/grid", "shared/handover", "shared/sums", "grid/blocks", "grid/search", "grid/slots",
        "sense/neighbours", "sense/reactions", "sense/sieve", "sense/sense"],
    STRANGERS: ["shared/frame", "shared/grid", "shared/handover", "shared/leap", "shared/sums", "grid/blocks",
        "grid/partner_walk", "grid/partners", "grid/search", "grid/slots", "sense/others", "sense/strangers"],
    DANGER: ["shared/frame", "shared/grid", "shared/handover", "shared/sums", "grid/blocks", "grid/partner_walk",
        "grid/partners", "grid/predators", "grid/slots", "water/items", "water/maps", "water/swimmer", "water/threats",
        "water/tiles", "collision/bodies", "collision/body", "collision/bvh", "collision/crossings", "collision/meshes",
        "collision/shapes", "collision/sight", "collision/skyline", "collision/walls", "sense/fright", "sense/others",
        "sense/reactions", "steer/steering", "sense/danger"],
    HUNT: ["shared/drives", "shared/frame", "shared/grid", "shared/handover", "shared/leap", "shared/sums",
        "grid/blocks", "grid/partner_walk", "grid/partners", "grid/search", "grid/slots", "sense/others",
        "steer/steering", "hunt/hunters", "hunt/quarry", "hunt/hunt"],
    BITE: ["shared/frame", "shared/grid", "shared/handover", "grid/blocks", "grid/slots", "water/maps", "water/swimmer",
        "collision/bodies", "collision/body", "collision/bvh", "collision/crossings", "collision/meshes",
        "collision/shapes", "collision/sight", "collision/walls", "hunt/hunters", "events/announce", "events/news",
        "hunt/bite"],
    VICINITY: ["shared/frame", "collision/bvh", "collision/vicinity"],
    SCOUT: ["shared/frame", "shared/grid", "shared/handover", "shared/leap", "grid/blocks", "grid/slots", "water/maps",
        "water/swimmer", "water/tiles", "collision/bvh", "collision/open", "avoid/reach", "steer/homing",
        "steer/way_ahead", "avoid/scout"],
    AVOID: ["shared/frame", "shared/grid", "shared/handover", "shared/leap", "shared/sums", "grid/blocks",
        "grid/search", "grid/slots", "water/maps", "water/swimmer", "water/terrain", "collision/bodies",
        "collision/body", "collision/bvh", "collision/meshes", "collision/shapes", "collision/shores",
        "collision/solids", "collision/sweep", "collision/walls", "sense/reactions", "avoid/feelers", "avoid/glance",
        "avoid/reach", "avoid/swerve", "steer/homing", "steer/way_ahead", "avoid/avoid"],
    RETRACE: ["shared/frame", "shared/grid", "shared/handover", "shared/leap", "shared/timing", "grid/blocks",
        "grid/slots", "water/maps", "water/swimmer", "collision/bodies", "collision/body", "collision/bvh",
        "collision/crossings", "collision/meshes", "collision/shapes", "collision/sight", "collision/walls",
        "steer/curve", "steer/steering", "steer/retrace"],
    STEER: ["shared/drives", "shared/frame", "shared/gait", "shared/grid", "shared/handover", "shared/leap",
        "shared/timing", "grid/blocks", "grid/slots", "water/flows", "water/items", "water/maps", "water/swimmer",
        "water/terrain", "water/threats", "collision/bvh", "collision/placements", "avoid/reach", "steer/alarm",
        "steer/course", "steer/curve", "steer/depth", "steer/errands", "steer/forces", "steer/homing", "steer/lures",
        "steer/pace", "steer/path", "steer/steering", "steer/way_ahead", "move/decision", "move/integrate",
        "move/startle", "steer/steer"],
    FORCE: ["shared/data", "shared/frame", "shared/grid", "shared/handover", "shared/leap", "grid/blocks", "grid/slots",
        "water/flows", "water/items", "water/maps", "water/swimmer", "collision/bvh", "move/decision", "move/integrate",
        "move/startle", "force/add_force"],
    COLLIDE: ["shared/frame", "shared/grid", "shared/handover", "shared/leap", "grid/blocks", "grid/slots",
        "water/maps", "water/swimmer", "water/terrain", "collision/backstop", "collision/bodies", "collision/body",
        "collision/bvh", "collision/meshes", "collision/placements", "collision/shapes", "collision/shores",
        "collision/solids", "collision/sweep", "collision/walls", "collision/collide"],
    RESCUE: ["shared/frame", "shared/grid", "shared/handover", "grid/blocks", "grid/slots", "water/maps",
        "water/swimmer", "water/terrain", "collision/bodies", "collision/body", "collision/bvh", "collision/crossings",
        "collision/meshes", "collision/placements", "collision/rays", "collision/shapes", "collision/walls",
        "collision/rescue"],
    REPORT: ["shared/frame", "shared/grid", "shared/handover", "grid/blocks", "grid/slots", "events/announce",
        "events/news", "events/report"],
    FORGET: ["events/news", "events/forget"],
    CONFIRM: ["journal/confirm"],
    QUERY: ["shared/data", "shared/stretches", "shared/workgroup_scan", "collision/body", "collision/bvh",
        "collision/crossings", "collision/meshes", "collision/shapes", "collision/walls", "query/enclosure",
        "query/task", "query/bindings", "query/select", "query/set_state"],
    CENSUS: ["shared/stretches", "collision/body", "query/task", "query/census"],
    FILL: ["shared/gait", "shared/stretches", "shared/instance", "draw/view", "draw/instances"],
    LEAPS: ["shared/stretches", "schedule/stride", "draw/view", "draw/leaps"],
    LABEL: ["shared/instance", "shared/data", "draw/label"],
}

#[cfg(feature = "render")]
modules! {
    with []:
    FISH: ["shared/instance", "shared/packed_input", "shared/swim", "draw/water", "draw/look", "draw/fish_shape",
        "draw/fish"],
    BACKDROP: ["shared/instance", "draw/water", "draw/solids", "draw/backdrop"],
    MODEL: ["shared/instance", "shared/packed_input", "shared/swim", "draw/water", "draw/look", "draw/model"],
}

// What users put with shaders of their own.
pub const INSTANCE: &str = text!("shared/instance");
pub const SWIM: &str = text!("shared/instance", "shared/packed_input", "shared/swim");
pub const FORCE_INPUT: &str = text!("force/input");

impl Wgsl {
    pub fn text(&self) -> String {
        self.files.iter().map(|(path, text)| [*text, &written_for(path)].concat()).collect()
    }
}

/// What is added to a file.
pub fn written_for(path: &str) -> String {
    let declaration = |name, storage| {
        let fields = Species::stored_in(storage).map(Parameter::name).map(|field| format!("    {field}: f32,\n"));
        format!("\nstruct {name} {{\n{}}}\n", String::from_iter(fields))
    };
    match path {
        "shared/school" => {
            let words = Species::count_in(Storage::Listed);
            format!("{}\nconst STEERING_WORDS = {words}u;\n", declaration("Species", Storage::Record))
        }
        "steer/steering" => {
            let loads = (0..Species::count_in(Storage::Listed)).map(|word| format!("        listed(at + {word}u),\n"));
            let load = format!(
                "fn listed_steering(at: u32) -> Steering {{\n    return Steering(\n{}    );\n}}",
                String::from_iter(loads)
            );
            format!("{}\n{load}\n", declaration("Steering", Storage::Listed))
        }
        _ => String::new(),
    }
}
