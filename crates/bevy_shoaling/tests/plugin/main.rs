//! The plugin in a Bevy app with no window.

mod components;
mod direction;
mod drawing;
mod events;
mod harness;
mod models;
mod parts;
mod viewpoints;
