//! A step: schedule, bin, scan, sort, sense, hunt, avoid, steer, collide, report. Each stage has a file here, and its
//! kernels in `wgsl/`.

mod avoid;
mod bin;
mod bodies;
mod bvhs;
mod collide;
pub mod force;
mod hunt;
mod partners;
mod report;
mod resources;
mod scan;
mod schedule;
mod sense;
mod sort;
mod steer;
mod vicinity;

use self::avoid::{Avoid, Scout};
use self::bin::Bin;
pub use self::bvhs::Bvhs;
use self::collide::{Collide, Rescue};
use self::force::Force;
use self::hunt::{Bite, Hunt};
use self::partners::{Pair, Refit};
use self::report::Report;
pub use self::resources::{Inputs, Resources, Uniforms};
use self::scan::Scan;
use self::schedule::{Decide, Gather, Settle, Wish};
use self::sense::{Danger, Sense, Strangers};
use self::sort::{Link, Sort};
use self::steer::{Retrace, Steer};
use self::vicinity::Vicinity;
use crate::gpu::shader::begin_pass;
use crate::{Result, wgpu};

#[derive(Clone, Copy)]
pub enum Stage {
    Schedule,
    Bin,
    Scan,
    Sort,
    Sense,
    Hunt,
    Avoid,
    Steer,
    Collide,
    Report,
}

impl Stage {
    const ALL: [Self; 10] = [
        Self::Schedule,
        Self::Bin,
        Self::Scan,
        Self::Sort,
        Self::Sense,
        Self::Hunt,
        Self::Avoid,
        Self::Steer,
        Self::Collide,
        Self::Report,
    ];
    pub const NAMES: [&str; Self::ALL.len()] =
        ["schedule", "bin", "scan", "sort", "sense", "hunt", "avoid", "steer", "collide", "report"];
}

/// The compiled stages. A clone shares the pipelines, and binds buffers of its own.
#[derive(Clone)]
pub struct Stages {
    wish: Wish,
    gather: Gather,
    decide: Decide,
    settle: Settle,
    bin: Bin,
    refit: Refit,
    pair: Pair,
    scan: Scan,
    sort: Sort,
    link: Link,
    sense: Sense,
    strangers: Strangers,
    vicinity: Vicinity,
    danger: Danger,
    hunt: Hunt,
    bite: Bite,
    scout: Scout,
    avoid: Avoid,
    retrace: Retrace,
    steer: Steer,
    pub force: Option<Force>,
    collide: Collide,
    rescue: Rescue,
    report: Report,
}

#[cfg(test)]
pub const SOURCES: [crate::gpu::shader::Source; 23] = [
    Wish::SOURCE,
    Gather::SOURCE,
    Decide::SOURCE,
    Settle::SOURCE,
    Bin::SOURCE,
    Refit::SOURCE,
    Pair::SOURCE,
    Scan::SOURCE,
    Sort::SOURCE,
    Link::SOURCE,
    Sense::SOURCE,
    Strangers::SOURCE,
    Vicinity::SOURCE,
    Danger::SOURCE,
    Hunt::SOURCE,
    Bite::SOURCE,
    Scout::SOURCE,
    Avoid::SOURCE,
    Retrace::SOURCE,
    Steer::SOURCE,
    Collide::SOURCE,
    Rescue::SOURCE,
    Report::SOURCE,
];

impl Stages {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        Ok(Self {
            wish: Wish::new(device)?,
            gather: Gather::new(device)?,
            decide: Decide::new(device)?,
            settle: Settle::new(device)?,
            bin: Bin::new(device)?,
            refit: Refit::new(device)?,
            pair: Pair::new(device)?,
            scan: Scan::new(device)?,
            sort: Sort::new(device)?,
            link: Link::new(device)?,
            sense: Sense::new(device)?,
            strangers: Strangers::new(device)?,
            vicinity: Vicinity::new(device)?,
            danger: Danger::new(device)?,
            hunt: Hunt::new(device)?,
            bite: Bite::new(device)?,
            scout: Scout::new(device)?,
            avoid: Avoid::new(device)?,
            retrace: Retrace::new(device)?,
            steer: Steer::new(device)?,
            force: None,
            collide: Collide::new(device)?,
            rescue: Rescue::new(device)?,
            report: Report::new(device)?,
        })
    }

    /// Records every stage in one pass or, with `timestamps`, each in a pass of its own between two of them.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        step: &Resources<'_>,
        timestamps: Option<&wgpu::QuerySet>,
    ) {
        let Some(query_set) = timestamps else {
            let pass = &mut begin_pass(encoder, None);
            return Stage::ALL.into_iter().for_each(|stage| self.record_stage(stage, pass, step));
        };
        for (index, stage) in (0..).zip(Stage::ALL) {
            let writes = wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            };
            self.record_stage(stage, &mut begin_pass(encoder, Some(writes)), step);
        }
    }

    pub fn record_stage(&mut self, stage: Stage, pass: &mut wgpu::ComputePass<'_>, step: &Resources<'_>) {
        match stage {
            Stage::Schedule if !step.is_scheduled => {}
            Stage::Schedule => {
                self.wish.record(pass, step);
                self.refit.record(pass, step);
                self.gather.record(pass, step);
                self.decide.record(pass, step);
                self.settle.record(pass, step);
            }
            Stage::Bin => {
                self.bin.record(pass, step);
                self.decide.record_bounds(pass, step);
                self.refit.record(pass, step);
                self.pair.record(pass, step);
            }
            Stage::Scan => self.scan.record(pass, step),
            Stage::Sort => {
                self.sort.record(pass, step);
                self.link.record(pass, step);
            }
            Stage::Sense => {
                self.sense.record(pass, step);
                self.strangers.record(pass, step);
                self.vicinity.record(pass, step);
                self.danger.record(pass, step);
            }
            Stage::Hunt => {
                self.hunt.record(pass, step);
                self.bite.record(pass, step);
            }
            Stage::Avoid => {
                self.scout.record(pass, step);
                self.avoid.record(pass, step);
            }
            Stage::Steer => {
                self.retrace.record(pass, step);
                self.steer.record(pass, step);
                if let Some(force) = &mut self.force {
                    force.record(pass, step);
                }
            }
            Stage::Collide => {
                self.collide.record(pass, step);
                self.rescue.record(pass, step);
            }
            Stage::Report => self.report.record(pass, step),
        }
    }
}
