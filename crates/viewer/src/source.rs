//! The text of a scene, and the scenes that are built in.

use std::path::PathBuf;

/// A scene file, kept as text so that an export can keep its comments and its order.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// Names and texts. The first is the default.
    pub const BUILT_IN: [(&str, &str); 3] = [
        ("ocean", include_str!("../../../scenes/reef.toml")),
        ("pond", include_str!("../../../scenes/pond.toml")),
        ("cruiser", include_str!("../scenes/cruiser.toml")),
    ];

    pub fn built_in(name: &str) -> Option<Self> {
        Self::BUILT_IN.into_iter().find(|(known, _)| *known == name).map(Self::from)
    }
}

impl From<(&str, &str)> for Source {
    fn from((name, text): (&str, &str)) -> Self {
        Self { path: name.into(), text: text.into() }
    }
}

impl Default for Source {
    fn default() -> Self {
        Self::BUILT_IN[0].into()
    }
}
