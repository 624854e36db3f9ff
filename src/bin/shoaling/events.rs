//! The CSV of `run --events`.

use std::collections::HashMap;
use std::io::Write;

use shoaling::{EventKind, Events, SchoolId, Simulation};

use crate::outcome::Result;
use crate::output::{Output, warn};

pub struct EventLog {
    csv: Output,
    /// Each school's index in the scene. An event may outlive its school.
    labels: HashMap<SchoolId, u64>,
    lost: u64,
}

impl EventLog {
    pub fn new(mut csv: Output, simulation: &Simulation) -> Result<Self> {
        writeln!(csv, "time,kind,school,id,by_school,by_id,x,y,z")?;
        let mut log = Self { csv, labels: HashMap::new(), lost: 0 };
        log.note_schools(simulation);
        Ok(log)
    }

    pub fn note_schools(&mut self, simulation: &Simulation) {
        self.labels.extend(simulation.schools().map(|(id, school)| (id, school.label)));
    }

    pub fn write(&mut self, events: &Events, step_rate: f64) -> Result<()> {
        self.lost += events.lost;
        for event in &events.list {
            let (kind, by) = match event.kind {
                EventKind::Eaten { by_school, by_id } => ("eaten", format!("{},{by_id}", self.labels[&by_school])),
                EventKind::Startled => ("startled", ",".into()),
                EventKind::Lured => ("lured", ",".into()),
                EventKind::Stranded => ("stranded", ",".into()),
                _ => continue,
            };
            let (time, [x, y, z]) = (seconds_at(event.step, step_rate), event.position.to_array());
            writeln!(self.csv, "{time},{kind},{},{},{by},{x:.5},{y:.5},{z:.5}", self.labels[&event.school], event.id)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        if self.lost > 0 {
            let most = shoaling::limits::EVENTS;
            warn(&[format!("{} events are not listed, from steps that each had more than {most}", self.lost)]);
        }
        Ok(self.csv.finish()?)
    }
}

/// To the microsecond.
pub fn seconds_at(step: u64, step_rate: f64) -> f64 {
    (step as f64 / step_rate * 1e6).round() / 1e6
}
