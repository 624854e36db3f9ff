//! Logs a refusal once, however many frames it lasts.

use std::fmt::Display;

use bevy::log::error;

/// Whether the last attempt at something was refused.
#[derive(Debug, Default)]
pub struct Complaint {
    standing: bool,
}

impl Complaint {
    /// The value of an attempt that succeeded. A refusal is logged, unless the attempt before was refused too.
    pub fn check<T>(&mut self, subject: impl Display, attempt: Result<T, impl Display>) -> Option<T> {
        let stood = std::mem::replace(&mut self.standing, attempt.is_err());
        if !stood && let Err(error) = &attempt {
            error!("{subject} was refused: {error}");
        }
        attempt.ok()
    }

    pub fn stands(&self) -> bool {
        self.standing
    }
}
