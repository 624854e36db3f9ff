//! A stage's frames, and the attributes that are worked out for each when it is written.

use std::fmt::Display;
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub struct Timeline {
    /// The scene's time at the first frame, in seconds.
    pub from: f64,
    pub fps: f64,
    pub frames: u64,
}

impl Timeline {
    /// Time codes count the frames since the scene's start, so that the pieces of a shot line up.
    pub fn code(&self, frame: u64) -> u64 {
        (self.from * self.fps).round() as u64 + frame
    }

    pub fn seconds(&self, frame: u64) -> f64 {
        self.from + frame as f64 / self.fps
    }

    /// Writes an attribute that has a value at each time in seconds. A value that is held is written only at the ends
    /// of its hold, and one that never changes has no samples.
    pub fn attribute<T: Display>(
        &self,
        out: &mut dyn Write,
        declaration: &str,
        at: impl Fn(f64) -> T,
    ) -> io::Result<()> {
        let text = |frame: u64| at(self.seconds(frame)).to_string();
        let first = text(0);
        if (1..self.frames).all(|frame| text(frame) == first) {
            return writeln!(out, "  {declaration} = {first}");
        }
        writeln!(out, "  {declaration}.timeSamples = {{")?;
        let (mut before, mut now) = (String::new(), first);
        for frame in 0..self.frames {
            let next = if frame + 1 < self.frames { text(frame + 1) } else { String::new() };
            if now != before || now != next {
                writeln!(out, "    {}: {now},", self.code(frame))?;
            }
            before = std::mem::replace(&mut now, next);
        }
        writeln!(out, "  }}")
    }
}
