//! The numbers that a fish is drawn from.

use glam::Vec3;

use super::lighting::check_colors;
use crate::Result;
use crate::error::check;

/// The shape and skin of a drawn fish. Sizes are shares of its length, from 0 to 1, and colours are linear RGB.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The body's greatest height.
    pub height: f32,
    /// The body's greatest width.
    pub width: f32,
    /// The tail's height from tip to tip.
    pub tail_span: f32,
    /// From 0 for a fan of a tail to 1 for one forked to its root.
    pub tail_fork: f32,
    /// The height of the fin on its back.
    pub dorsal_fin: f32,
    /// The length of the fins at its sides.
    pub side_fins: f32,
    /// The radius of an eye.
    pub eye_size: f32,
    /// How far the tail swings to each side.
    pub sway: f32,
    /// The colour of its back.
    pub back_color: Vec3,
    /// The colour of its belly and flanks.
    pub belly_color: Vec3,
    /// The colour of its patches. Each fish has its own pattern and shade.
    pub patch_color: Vec3,
    /// The colour of its glow at night.
    pub glow_color: Vec3,
    /// About how much of it the patches cover, from 0 to 1.
    pub patches: f32,
    /// How spotted with black the most spotted fish are, from 0 to 1.
    pub spots: f32,
    /// From 0 for matt skin to 1 for silver.
    pub shine: f32,
}

impl Look {
    /// A slim silver fish with a dark blue back: look 0, and every look from 3 on, until it is set.
    pub fn silver() -> Self {
        Self {
            height: 0.2,
            width: 0.09,
            tail_span: 0.24,
            tail_fork: 0.62,
            dorsal_fin: 0.07,
            side_fins: 0.09,
            eye_size: 0.018,
            sway: 0.085,
            back_color: Vec3::new(0.02, 0.08, 0.14),
            belly_color: Vec3::new(0.85, 0.9, 0.92),
            patch_color: Vec3::ZERO,
            glow_color: Vec3::new(0.08, 0.75, 1.0),
            patches: 0.0,
            spots: 0.0,
            shine: 0.9,
        }
    }

    /// A stout white carp, patched with orange and black: look 1.
    pub fn koi() -> Self {
        Self {
            height: 0.23,
            width: 0.19,
            tail_span: 0.3,
            tail_fork: 0.3,
            dorsal_fin: 0.06,
            side_fins: 0.17,
            eye_size: 0.012,
            sway: 0.11,
            back_color: Vec3::new(0.62, 0.59, 0.53),
            belly_color: Vec3::new(0.7, 0.67, 0.6),
            patch_color: Vec3::new(0.8, 0.075, 0.008),
            glow_color: Vec3::new(1.0, 0.5, 0.15),
            patches: 0.6,
            spots: 0.36,
            shine: 0.15,
        }
    }

    /// A grey hunter with a pale belly and tall fins: look 2.
    pub fn cruiser() -> Self {
        Self {
            height: 0.17,
            width: 0.15,
            tail_span: 0.36,
            tail_fork: 0.72,
            dorsal_fin: 0.14,
            side_fins: 0.22,
            eye_size: 0.007,
            sway: 0.075,
            back_color: Vec3::new(0.07, 0.095, 0.12),
            belly_color: Vec3::new(0.6, 0.63, 0.65),
            glow_color: Vec3::new(0.2, 1.0, 0.55),
            shine: 0.25,
            ..Self::silver()
        }
    }

    /// The look that an index has until it is set.
    pub(crate) fn at_first(index: u32) -> Self {
        match index {
            1 => Self::koi(),
            2 => Self::cruiser(),
            _ => Self::silver(),
        }
    }

    pub(super) fn to_gpu(&self) -> Result<uniform::Look> {
        let Self {
            height,
            width,
            tail_span,
            tail_fork,
            dorsal_fin,
            side_fins,
            eye_size,
            sway,
            patches,
            spots,
            shine,
            ..
        } = *self;
        let shares = [
            ("height", height),
            ("width", width),
            ("tail_span", tail_span),
            ("tail_fork", tail_fork),
            ("dorsal_fin", dorsal_fin),
            ("side_fins", side_fins),
            ("eye_size", eye_size),
            ("sway", sway),
            ("patches", patches),
            ("spots", spots),
            ("shine", shine),
        ];
        shares.into_iter().try_for_each(|(field, value)| check(field, value, 0.0..=1.0))?;
        let colors = [
            ("back_color", self.back_color),
            ("belly_color", self.belly_color),
            ("patch_color", self.patch_color),
            ("glow_color", self.glow_color),
        ];
        check_colors(colors)?;
        let [back_color, belly_color, patch_color, glow_color] = colors.map(|(_, color)| color.to_array());
        Ok(uniform::Look {
            back_color,
            height,
            belly_color,
            width,
            patch_color,
            patches,
            glow_color,
            shine,
            tail_span,
            tail_fork,
            dorsal_fin,
            side_fins,
            sway,
            spots,
            eye_size: eye_size.max(1e-6),
            padding: 0.0,
        })
    }
}

pub(super) mod uniform {
    crate::gpu::layout::twins! {
        pub struct Look {
            back_color: [f32; 3],
            height: f32,
            belly_color: [f32; 3],
            width: f32,
            patch_color: [f32; 3],
            patches: f32,
            glow_color: [f32; 3],
            shine: f32,
            tail_span: f32,
            tail_fork: f32,
            dorsal_fin: f32,
            side_fins: f32,
            sway: f32,
            spots: f32,
            eye_size: f32,
            padding: f32,
        }
    }
}
