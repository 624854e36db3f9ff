//! Which WGSL files make up each compute shader.

macro_rules! wgsl {
    ($($file:literal),*) => {
        concat!(
            include_str!("../../wgsl/shared/maths.wgsl"),
            include_str!("../../wgsl/shared/fish.wgsl"),
            $(include_str!(concat!("../../wgsl/", $file, ".wgsl"))),*
        )
    };
}

/// A module and its entry points.
pub struct Shader {
    pub name: &'static str,
    pub source: &'static str,
    pub entry_points: &'static [&'static str],
}

/// A step, in order.
pub const STEP: [Shader; 4] = [
    Shader {
        name: "bin",
        source: wgsl!("shared/grid", "step/bindings", "step/atomic_grid", "step/bin"),
        entry_points: &["bin"],
    },
    Shader {
        name: "scan",
        source: wgsl!("shared/grid", "shared/workgroup_scan", "step/bindings", "step/scan"),
        entry_points: &["sum_tiles", "scan_tiles", "scan_cells"],
    },
    Shader {
        name: "sort",
        source: wgsl!("shared/grid", "step/bindings", "step/atomic_grid", "step/sort"),
        entry_points: &["sort"],
    },
    Shader {
        name: "swim",
        source: wgsl!(
            "shared/grid",
            "step/bindings",
            "step/search",
            "step/sieve",
            "step/neighbours",
            "step/glance",
            "step/strangers",
            "step/terrain",
            "step/shore",
            "step/capsules",
            "step/threats",
            "step/alarm",
            "step/homing",
            "step/forces",
            "step/integrate",
            "step/swim"
        ),
        entry_points: &["swim"],
    },
];

pub const QUERY: Shader = Shader {
    name: "query",
    source: wgsl!("shared/workgroup_scan", "query/bindings", "query/select", "query/set_state", "query/census"),
    entry_points: &["sift", "narrow", "set_state", "census"],
};

pub const INSTANCES: Shader =
    Shader { name: "instances", source: wgsl!("shared/instance", "instances"), entry_points: &["fill"] };
