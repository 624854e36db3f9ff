//! The plugin in a Bevy app with no window.

mod components;
mod drawing;
mod harness;
