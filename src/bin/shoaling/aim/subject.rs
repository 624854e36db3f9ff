//! Follows the school that a picture is of.

use shoaling::{Fish, Solid};

use crate::outcome::Result;
use crate::playback::Playback;

/// The fish to frame: one school's, at a few moments of the clip.
pub struct Subject {
    pub fish: Vec<Fish>,
    pub body_length: f64,
    pub surface: f64,
    /// The solid that they live in.
    pub tank: Option<Solid>,
}

/// It is `None` if the school has no fish at any of these steps.
pub fn follow(playback: &mut Playback, steps: &[u64], school: Option<u64>) -> Result<Option<Subject>> {
    let mut chosen = school;
    let mut subject = Subject { fish: Vec::new(), body_length: 1.0, surface: 0.0, tank: None };
    for step in steps {
        playback.play_to(*step)?;
        let schools = || playback.simulation.schools().map(|(_, school)| school);
        chosen = chosen
            .or_else(|| schools().min_by_key(|school| std::cmp::Reverse(school.count)).map(|school| school.label));
        if let Some(school) = schools().find(|school| Some(school.label) == chosen) {
            (subject.body_length, subject.surface) = (school.species.body_length.into(), school.surface.into());
            subject.tank = school.inside.and_then(|index| playback.simulation.solids().nth(index as usize));
        }
        subject
            .fish
            .extend(playback.fish()?.into_iter().filter(|(label, _)| Some(*label) == chosen).map(|(_, fish)| fish));
    }
    if subject.fish.is_empty() {
        return Ok(None);
    }
    let middle =
        subject.fish.iter().map(|fish| fish.position).sum::<shoaling::glam::DVec3>() / subject.fish.len() as f64;
    subject.surface += f64::from(playback.simulation.surface_offset([middle.x, middle.z]));
    Ok(Some(subject))
}
